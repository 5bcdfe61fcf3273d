/** The providers under comparison, and the keys, values and work that they are given. */
@NullMarked
package dev.larder.benchmarks.caches;

import org.jspecify.annotations.NullMarked;
