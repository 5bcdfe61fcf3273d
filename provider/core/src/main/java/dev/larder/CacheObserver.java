package dev.larder;

/**
 * Is told when a manager's caches open and close, for instance to publish their metrics. Register one with
 * {@link LarderCacheManager#addObserver}.
 */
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
