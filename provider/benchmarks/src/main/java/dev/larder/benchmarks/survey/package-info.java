/** Every operation and kind of input, ranked to find the slowest paths. */
@NullMarked
package dev.larder.benchmarks.survey;

import org.jspecify.annotations.NullMarked;
