package dev.larder.testing;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;

/** Records every kind of event, in the order of arrival. */
public final class RecordingListener<K, V>
        implements CacheEntryCreatedListener<K, V>,
                CacheEntryUpdatedListener<K, V>,
                CacheEntryRemovedListener<K, V>,
                CacheEntryExpiredListener<K, V>,
                Closeable {

    /** An event; the old value is null where the event has none. */
    public record Event<K, V>(EventType type, K key, V value, V oldValue) {
        public static <K, V> Event<K, V> created(K key, V value) {
            return new Event<>(EventType.CREATED, key, value, null);
        }

        public static <K, V> Event<K, V> updated(K key, V oldValue, V value) {
            return new Event<>(EventType.UPDATED, key, value, oldValue);
        }

        public static <K, V> Event<K, V> removed(K key, V oldValue) {
            return new Event<>(EventType.REMOVED, key, oldValue, oldValue);
        }

        public static <K, V> Event<K, V> expired(K key, V oldValue) {
            return new Event<>(EventType.EXPIRED, key, oldValue, oldValue);
        }
    }

    private final Queue<Event<K, V>> events = new ConcurrentLinkedQueue<>();
    private final AtomicInteger closes = new AtomicInteger();
    private volatile Consumer<Event<K, V>> reaction = event -> {};

    /** Runs the reaction after recording each event, on the thread that delivers it. */
    public RecordingListener<K, V> onEvent(Consumer<Event<K, V>> reaction) {
        this.reaction = reaction;
        return this;
    }

    public CacheEntryListenerConfiguration<K, V> synchronous() {
        return registration(true);
    }

    public CacheEntryListenerConfiguration<K, V> asynchronous() {
        return registration(false);
    }

    /** A new registration of this listener that requires old values. */
    public CacheEntryListenerConfiguration<K, V> registration(boolean synchronous) {
        return new MutableCacheEntryListenerConfiguration<>(() -> this, null, true, synchronous);
    }

    public List<Event<K, V>> events() {
        return new ArrayList<>(events);
    }

    public List<EventType> types() {
        return events.stream().map(Event::type).toList();
    }

    public void forget() {
        events.clear();
    }

    public int closes() {
        return closes.get();
    }

    @Override
    public void onCreated(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        record(batch);
    }

    @Override
    public void onUpdated(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        record(batch);
    }

    @Override
    public void onRemoved(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        record(batch);
    }

    @Override
    public void onExpired(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        record(batch);
    }

    @Override
    public void close() {
        closes.incrementAndGet();
    }

    private void record(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        for (CacheEntryEvent<? extends K, ? extends V> each : batch) {
            V oldValue = each.isOldValueAvailable() ? each.getOldValue() : null;
            Event<K, V> event = new Event<>(each.getEventType(), each.getKey(), each.getValue(), oldValue);
            events.add(event);
            reaction.accept(event);
        }
    }
}
