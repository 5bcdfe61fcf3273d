package dev.larder.internal.jcache.event;

import dev.larder.MissedEventsListener;
import dev.larder.internal.concurrent.KeyedQueue;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Resources;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.Log;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryExpiredListener;
import javax.cache.event.CacheEntryListener;
import javax.cache.event.CacheEntryRemovedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** One registered listener with its filter. */
final class Listener<K, V> {
    static final long CLOSE_PATIENCE_NANOS = 1_000_000_000;

    final CacheEntryListenerConfiguration<K, V> configuration;

    /** Null for a synchronous listener. */
    final @Nullable KeyedQueue<Event<K, V>> queue;

    private final Checks<K, V> checks;
    private final Resources resources;
    private final CacheEntryListener<? super K, ? super V> target;
    private final @Nullable CacheEntryEventFilter<? super K, ? super V> filter;

    // Cast once, because testing one object for several interfaces is slow on JDK 17.
    private final @Nullable CacheEntryCreatedListener<K, V> onCreated;
    private final @Nullable CacheEntryUpdatedListener<K, V> onUpdated;
    private final @Nullable CacheEntryRemovedListener<K, V> onRemoved;
    private final @Nullable CacheEntryExpiredListener<K, V> onExpired;

    private volatile boolean closed;

    @SuppressWarnings("unchecked") // A listener of supertypes takes these events.
    Listener(
            CacheEntryListenerConfiguration<K, V> configuration,
            Checks<K, V> checks,
            Resources resources,
            ClassLoader loader) {
        this.configuration = configuration;
        this.checks = checks;
        this.resources = resources;
        target = resources.create(Arguments.present(configuration.getCacheEntryListenerFactory(), "listener factory"));
        var filters = configuration.getCacheEntryEventFilterFactory();
        filter = filters == null ? null : resources.<CacheEntryEventFilter<? super K, ? super V>>create(filters);
        onCreated = target instanceof CacheEntryCreatedListener<?, ?> ? (CacheEntryCreatedListener<K, V>) target : null;
        onUpdated = target instanceof CacheEntryUpdatedListener<?, ?> ? (CacheEntryUpdatedListener<K, V>) target : null;
        onRemoved = target instanceof CacheEntryRemovedListener<?, ?> ? (CacheEntryRemovedListener<K, V>) target : null;
        onExpired = target instanceof CacheEntryExpiredListener<?, ?> ? (CacheEntryExpiredListener<K, V>) target : null;
        queue = configuration.isSynchronous()
                ? null
                : new KeyedQueue<>(
                        loader,
                        this::deliver,
                        failure -> Log.warn(checks.about("has an asynchronous listener that threw."), failure));
    }

    boolean wants(EventType type) {
        if (type == EventType.UPDATED) {
            return onUpdated != null;
        }
        return type == EventType.CREATED
                ? onCreated != null
                : type == EventType.REMOVED ? onRemoved != null : onExpired != null;
    }

    void deliver(Event<K, V> event) {
        if (closed || (filter != null && !filter.evaluate(event))) {
            return;
        }
        List<CacheEntryEvent<? extends K, ? extends V>> events = Collections.singletonList(event);
        switch (event.getEventType()) {
            case CREATED -> Objects.requireNonNull(onCreated).onCreated(events);
            case UPDATED -> Objects.requireNonNull(onUpdated).onUpdated(events);
            case REMOVED -> Objects.requireNonNull(onRemoved).onRemoved(events);
            case EXPIRED -> Objects.requireNonNull(onExpired).onExpired(events);
        }
    }

    void tellOfMissedEvents() {
        if (!closed && target instanceof MissedEventsListener<?, ?> listener) {
            listener.onMissedEvents();
        }
    }

    /** Delivers what is queued, and calls the listener no more after that. */
    void close() {
        if (queue != null && !queue.close(CLOSE_PATIENCE_NANOS) && queue.discard()) {
            Log.warn(checks.about("closed an asynchronous listener that was stuck, and dropped its waiting events."));
        }
        closed = true;
        resources.close(target);
        if (filter != null) {
            resources.close(filter);
        }
    }
}
