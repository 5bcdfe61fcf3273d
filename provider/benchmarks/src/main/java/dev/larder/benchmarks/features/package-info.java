/** The operations that only Larder has, against the nearest plain ones. */
@NullMarked
package dev.larder.benchmarks.features;

import org.jspecify.annotations.NullMarked;
