/** Runs the official JCache TCK against Larder. */
@NullMarked
package dev.larder.tck;

import org.jspecify.annotations.NullMarked;
