package dev.larder;

import java.io.Serializable;

/**
 * Hears of each value that leaves a cache, exactly once, so that it can close a resource.
 *
 * <p>It runs in the background, in order for each key; {@code cleanUp} and {@code close} wait for it. It is not called
 * when the same object is put again, when a value leaves the heap but stays on disk, or when a persistent cache closes.
 * A cache on Redis cannot have one.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 * @see LarderConfiguration#setRemovalListener
 */
@FunctionalInterface
public interface RemovalListener<K, V> extends Serializable {
    /**
     * Called after a value has left the cache.
     *
     * @param key the key
     * @param value the value that left
     * @param cause why it left
     */
    void onRemoval(K key, V value, RemovalCause cause);
}
