/** Translates Spring's cache calls into Larder's, with regard to the annotated method that makes them. */
@NullMarked
package dev.larder.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
