package dev.larder.testing;

import dev.larder.MissedEventsListener;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;

/** Records every kind of event, in the order of arrival. */
public final class RecordingListener<K, V> implements EveryEventListener<K, V>, MissedEventsListener<K, V>, Closeable {
    /** What {@link #listenTo} writes down for a gap in the events. */
    public static final String MISSED = "MISSED";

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
    private volatile Runnable gapReaction = () -> {};

    /** Registers a synchronous listener, and gives the live list of what it hears, such as {@code UPDATED a=2 from 1}. */
    public static <K, V> List<String> listenTo(Cache<K, V> cache) {
        List<String> heard = new CopyOnWriteArrayList<>();
        RecordingListener<K, V> listener = new RecordingListener<K, V>().onEvent(event -> {
            String from = event.type() == EventType.UPDATED ? " from " + event.oldValue() : "";
            heard.add(event.type() + " " + event.key() + "=" + event.value() + from);
        });
        listener.gapReaction = () -> heard.add(MISSED);
        cache.registerCacheEntryListener(listener.synchronous());
        return heard;
    }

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
    public void close() {
        closes.incrementAndGet();
    }

    @Override
    public void onMissedEvents() {
        gapReaction.run();
    }

    @Override
    public void hear(Iterable<CacheEntryEvent<? extends K, ? extends V>> batch) {
        for (CacheEntryEvent<? extends K, ? extends V> each : batch) {
            V oldValue = each.isOldValueAvailable() ? each.getOldValue() : null;
            Event<K, V> event = new Event<>(each.getEventType(), each.getKey(), each.getValue(), oldValue);
            events.add(event);
            reaction.accept(event);
        }
    }
}
