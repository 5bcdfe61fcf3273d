/** The {@code javax.cache.annotation} annotations on Guice. */
@NullMarked
package dev.larder.annotations.guice;

import org.jspecify.annotations.NullMarked;
