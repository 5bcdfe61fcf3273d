/** The caching annotations on Guice. */
@NullMarked
package dev.larder.examples.guice;

import org.jspecify.annotations.NullMarked;
