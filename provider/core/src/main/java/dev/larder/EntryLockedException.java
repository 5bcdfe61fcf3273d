package dev.larder;

import javax.cache.CacheException;

/** Another {@link EntryLock} holds the key. */
public class EntryLockedException extends CacheException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message names the cache, the cause and the way out
     */
    public EntryLockedException(String message) {
        super(message);
    }
}
