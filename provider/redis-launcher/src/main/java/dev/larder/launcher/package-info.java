/** A throwaway {@code redis-server} for the tests, the benchmarks and the example. */
@NullMarked
package dev.larder.launcher;

import org.jspecify.annotations.NullMarked;
