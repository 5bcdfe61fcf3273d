package dev.larder;

import java.io.Serializable;

/**
 * Tells how many bytes an entry counts for against {@link LarderConfiguration#setMaxBytes}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
@FunctionalInterface
public interface Weigher<K, V> extends Serializable {
    /**
     * Weighs an entry as it is written.
     *
     * @param key the key
     * @param value the new value
     * @return the size in bytes, zero or more
     */
    long bytes(K key, V value);
}
