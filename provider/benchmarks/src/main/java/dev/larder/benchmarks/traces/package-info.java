/** Hit rates on recorded requests. */
@NullMarked
package dev.larder.benchmarks.traces;

import org.jspecify.annotations.NullMarked;
