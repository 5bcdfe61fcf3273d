package dev.larder;

import javax.cache.CacheException;

/**
 * The {@link EntryLock} is no longer held: a plain write broke it, its lease ran out, or it was already released. The
 * call changed nothing.
 */
public class LockLostException extends CacheException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message names the cache, the cause and the way out
     */
    public LockLostException(String message) {
        super(message);
    }
}
