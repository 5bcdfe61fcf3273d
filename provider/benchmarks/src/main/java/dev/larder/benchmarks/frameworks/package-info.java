/** Cache hits through Spring and Hibernate on caches with JCache's defaults, and the time to a JVM's first hit. */
@NullMarked
package dev.larder.benchmarks.frameworks;

import org.jspecify.annotations.NullMarked;
