/** The cost of a hit on a method with {@code @CacheResult}. */
@NullMarked
package dev.larder.benchmarks.annotations;

import org.jspecify.annotations.NullMarked;
