package dev.larder.internal.jcache.event;

import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.jcache.boundary.Unwrapping;
import dev.larder.internal.jcache.boundary.Values;
import javax.cache.Cache;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** One change, for one listener. It copies a value only when asked, and never hands out the stored one. */
final class Event<K, V> extends CacheEntryEvent<K, V> {
    private static final long serialVersionUID = 1L;

    private final transient Values<K, V> values;
    private final transient K key;
    private final transient Object stored;
    private final transient @Nullable Object storedBefore;
    private transient @Nullable V value;
    private transient @Nullable V oldValue;

    /** For a removal or an expiry, both stored forms are those of the value that went. */
    Event(
            Cache<K, V> source,
            EventType type,
            Values<K, V> values,
            K key,
            Object stored,
            @Nullable Object storedBefore) {
        super(source, type);
        this.values = values;
        this.key = key;
        this.stored = stored;
        this.storedBefore = storedBefore;
    }

    long estimateBytes() {
        return Sizes.ofEntry(key, stored)
                + (getEventType() == EventType.UPDATED && storedBefore != null ? Sizes.estimate(storedBefore) : 0);
    }

    @Override
    public K getKey() {
        return key;
    }

    @Override
    public V getValue() {
        V copy = value;
        if (copy == null) {
            copy = values.thaw(stored);
            value = copy;
        }
        return copy;
    }

    @Override
    public @Nullable V getOldValue() {
        if (oldValue == null && storedBefore != null) {
            oldValue = getEventType() == EventType.UPDATED ? values.thaw(storedBefore) : getValue();
        }
        return oldValue;
    }

    @Override
    public boolean isOldValueAvailable() {
        return storedBefore != null;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return Unwrapping.as(type, this, CacheEntryEvent.class);
    }
}
