/** The {@code javax.cache.annotation} annotations on Jakarta CDI. */
@NullMarked
package dev.larder.annotations.cdi;

import org.jspecify.annotations.NullMarked;
