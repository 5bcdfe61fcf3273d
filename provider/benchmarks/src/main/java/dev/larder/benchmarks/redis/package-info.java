/** A cache on Redis, beside Redisson and plain commands. */
@NullMarked
package dev.larder.benchmarks.redis;

import org.jspecify.annotations.NullMarked;
