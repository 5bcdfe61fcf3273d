/** Reads, walks and counts entries on the server. */
@NullMarked
package dev.larder.redis.read;

import org.jspecify.annotations.NullMarked;
