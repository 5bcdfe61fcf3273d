/** This JVM's copies of entries, and what ends them. */
@NullMarked
package dev.larder.redis.local;

import org.jspecify.annotations.NullMarked;
