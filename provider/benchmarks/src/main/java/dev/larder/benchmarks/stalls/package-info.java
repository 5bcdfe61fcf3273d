/** The longest that one operation takes in a very large cache. */
@NullMarked
package dev.larder.benchmarks.stalls;

import org.jspecify.annotations.NullMarked;
