package dev.larder;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value a timeout of its own, such as the time that an access token has left. The cache calls it for every
 * load, and for every write that has no timeout of its own.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 * @see LarderConfiguration#setEntryTimeout
 */
@FunctionalInterface
public interface EntryTimeout<K, V> extends Serializable {
    /**
     * Tells how long a value may be cached.
     *
     * @param key the key
     * @param value the value that is about to be stored
     * @return its timeout, or null for the cache's expiry policy; with zero or less the value is not cached
     */
    @Nullable
    Duration of(K key, V value);
}
