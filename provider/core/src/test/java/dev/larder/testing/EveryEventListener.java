package dev.larder.testing;

import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;

/** Hears the four kinds of event in one method. */
public interface EveryEventListener<K, V>
        extends CacheEntryCreatedListener<K, V>,
                CacheEntryUpdatedListener<K, V>,
                CacheEntryRemovedListener<K, V>,
                CacheEntryExpiredListener<K, V> {
    void hear(Iterable<CacheEntryEvent<? extends K, ? extends V>> events);

    @Override
    default void onCreated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        hear(events);
    }

    @Override
    default void onUpdated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        hear(events);
    }

    @Override
    default void onRemoved(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        hear(events);
    }

    @Override
    default void onExpired(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        hear(events);
    }
}
