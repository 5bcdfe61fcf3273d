/** The bytes and key names on the server, as {@code docs/redis-format.md} describes them. */
@NullMarked
package dev.larder.redis.format;

import org.jspecify.annotations.NullMarked;
