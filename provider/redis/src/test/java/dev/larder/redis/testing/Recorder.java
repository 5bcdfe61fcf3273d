package dev.larder.redis.testing;

import dev.larder.MissedEventsListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;

/** A synchronous listener that writes down what it hears, such as {@code UPDATED a=2 from 1}. */
public final class Recorder<K, V>
        implements CacheEntryCreatedListener<K, V>,
                CacheEntryUpdatedListener<K, V>,
                CacheEntryRemovedListener<K, V>,
                CacheEntryExpiredListener<K, V>,
                MissedEventsListener<K, V> {
    public static final String MISSED = "MISSED";

    private final List<String> heard = new CopyOnWriteArrayList<>();

    public static <K, V> List<String> listenTo(Cache<K, V> cache) {
        Recorder<K, V> recorder = new Recorder<>();
        cache.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> recorder, null, true, true));
        return recorder.heard;
    }

    private void record(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        for (CacheEntryEvent<? extends K, ? extends V> event : events) {
            String from = event.getEventType() == EventType.UPDATED ? " from " + event.getOldValue() : "";
            heard.add(event.getEventType() + " " + event.getKey() + "=" + event.getValue() + from);
        }
    }

    @Override
    public void onCreated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        record(events);
    }

    @Override
    public void onUpdated(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        record(events);
    }

    @Override
    public void onRemoved(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        record(events);
    }

    @Override
    public void onExpired(Iterable<CacheEntryEvent<? extends K, ? extends V>> events) {
        record(events);
    }

    @Override
    public void onMissedEvents() {
        heard.add(MISSED);
    }
}
