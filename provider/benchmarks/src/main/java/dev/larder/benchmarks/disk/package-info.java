/** The disk tier beside Ehcache's. */
@NullMarked
package dev.larder.benchmarks.disk;

import org.jspecify.annotations.NullMarked;
