package dev.larder;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A cache's Redis server does not answer, or its disk cannot be written, for now. A read that has a loader or a source
 * function calls that instead of throwing this. A write that throws it may or may not have been applied.
 */
public class CacheUnavailableException extends CacheException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param message names the cache, the cause and the way out
     * @param cause what the client reported, or null
     */
    public CacheUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
