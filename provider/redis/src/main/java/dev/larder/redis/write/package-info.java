/** Changes entries on the server: holds, commits, loads, and what is owed after a failure or falls due by time. */
@NullMarked
package dev.larder.redis.write;

import org.jspecify.annotations.NullMarked;
