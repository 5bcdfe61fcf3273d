package dev.larder;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * The server of a shared cache cannot answer for now. A read that has a source goes there instead of throwing this. A
 * write that throws it may or may not have been applied.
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
