/** Gets requests to the right server and answers back in time. Nothing here knows of caches. */
@NullMarked
package dev.larder.redis.connection;

import org.jspecify.annotations.NullMarked;
