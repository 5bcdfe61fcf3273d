/** What the memory budget costs a put. */
@NullMarked
package dev.larder.benchmarks.budget;

import org.jspecify.annotations.NullMarked;
