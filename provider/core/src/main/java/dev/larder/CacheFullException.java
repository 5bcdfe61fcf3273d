package dev.larder;

import javax.cache.CacheException;

/**
 * A write does not fit, and the cache cannot evict to make room: eviction is off, its entries are locked, or its Redis
 * server is full. The write changed nothing.
 */
public class CacheFullException extends CacheException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message names the cache, the cause and the way out
     */
    public CacheFullException(String message) {
        super(message);
    }
}
