package dev.larder;

/** Follows the caches of a manager, for instance to publish their metrics. */
public interface CacheObserver {
    /**
     * Called once for each cache.
     *
     * @param cache a cache that is ready for use
     */
    void opened(LarderCache<?, ?> cache);

    /**
     * Called when a cache was closed or destroyed.
     *
     * @param cache the closed cache
     */
    void closed(LarderCache<?, ?> cache);
}
