/** Benchmarks of Larder beside its peers. {@link dev.larder.benchmarks.harness.Suite} says how to add some. */
@NullMarked
package dev.larder.benchmarks;

import org.jspecify.annotations.NullMarked;
