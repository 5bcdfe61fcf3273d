package dev.larder;

import javax.cache.CacheManager;

/**
 * A cache manager whose caches can be observed. Every manager of Larder's is one, so cast it or call
 * {@link CacheManager#unwrap}.
 */
public interface LarderCacheManager extends CacheManager {
    /**
     * Tells the observer of every cache that is open now, and of every one that opens or closes from now on.
     *
     * @param observer called on this thread for the open caches, and later on the thread that opens or closes one
     */
    void addObserver(CacheObserver observer);

    /**
     * Stops telling the observer of caches.
     *
     * @param observer one that was given to {@link #addObserver}
     */
    void removeObserver(CacheObserver observer);
}
