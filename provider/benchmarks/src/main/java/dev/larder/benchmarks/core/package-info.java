/** The everyday operations, against their targets. */
@NullMarked
package dev.larder.benchmarks.core;

import org.jspecify.annotations.NullMarked;
