package dev.larder.internal.jcache.boundary;

import javax.cache.Cache;

/** A key and a value, as a writer is given them. Each is equal only to itself, so a writer can remove it from a collection. */
public class PlainEntry<K, V> implements Cache.Entry<K, V> {
    private final K key;
    private final V value;

    public PlainEntry(K key, V value) {
        this.key = key;
        this.value = value;
    }

    @Override
    public K getKey() {
        return key;
    }

    @Override
    public V getValue() {
        return value;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return Unwrapping.as(type, this, Cache.Entry.class);
    }
}
