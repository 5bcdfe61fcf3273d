/** Runs suites in fresh JVMs and reports their results. It knows nothing of caches. */
@NullMarked
package dev.larder.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
