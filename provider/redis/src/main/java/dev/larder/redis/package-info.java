/** The store that keeps a cache's entries on Redis, and the local cache in front of it. */
@NullMarked
package dev.larder.redis;

import org.jspecify.annotations.NullMarked;
