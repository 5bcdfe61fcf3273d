/** Heap for each entry. */
@NullMarked
package dev.larder.benchmarks.memory;

import org.jspecify.annotations.NullMarked;
