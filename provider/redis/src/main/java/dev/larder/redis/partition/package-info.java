/** One cache's keys on the servers, the scripts that work on them, and what all other packages share. */
@NullMarked
package dev.larder.redis.partition;

import org.jspecify.annotations.NullMarked;
