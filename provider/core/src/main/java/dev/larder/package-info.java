/**
 * Larder's API beyond the JCache standard.
 *
 * <p>Configure a cache with {@link dev.larder.LarderConfiguration}, and reach the added operations with {@code
 * cache.unwrap(LarderCache.class)}.
 *
 * @serial exclude
 */
@NullMarked
package dev.larder;

import org.jspecify.annotations.NullMarked;
