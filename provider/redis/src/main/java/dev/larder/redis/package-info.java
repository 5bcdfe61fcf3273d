/** The store that keeps a cache's entries on Redis, put together from the packages below this one. */
@NullMarked
package dev.larder.redis;

import org.jspecify.annotations.NullMarked;
