/** Crowds: thousands of threads that wait for one key, and thousands of idle caches. */
@NullMarked
package dev.larder.benchmarks.crowds;

import org.jspecify.annotations.NullMarked;
