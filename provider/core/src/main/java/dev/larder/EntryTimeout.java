package dev.larder;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value a timeout of its own, such as the time that an access token has left. It is asked on every write and
 * load that names no timeout.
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
     * @return its timeout, or null for the cache's expiry policy
     */
    @Nullable
    Duration of(K key, V value);
}
