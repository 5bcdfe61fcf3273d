package dev.larder.internal.jcache;

import dev.larder.internal.store.StoreObserver;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** Counts and publishes what a store does on its own. */
final class StoreEvents implements StoreObserver {
    private final Statistics statistics;

    /** Set once the store is open, since publishing needs the store's copier. */
    private volatile @Nullable Events<?, ?> events;

    StoreEvents(Statistics statistics) {
        this.statistics = statistics;
    }

    void publishTo(Events<?, ?> target) {
        events = target;
    }

    @Override
    public void expired(Object key, Object value) {
        statistics.count(statistics.expirations, 1);
        publish(EventType.EXPIRED, key, value, value);
    }

    @Override
    public void evicted(Object key, Object value, long weight) {
        statistics.evicted(key, value, weight);
    }

    @Override
    public void changedElsewhere(Object key, @Nullable Object oldValue, @Nullable Object newValue) {
        if (newValue != null) {
            publish(oldValue == null ? EventType.CREATED : EventType.UPDATED, key, newValue, oldValue);
        } else if (oldValue != null) {
            publish(EventType.REMOVED, key, oldValue, oldValue);
        }
    }

    private void publish(EventType type, Object key, Object value, @Nullable Object oldValue) {
        Events<?, ?> target = events;
        if (target != null) {
            target.publishLogged(type, key, value, oldValue);
        }
    }

    @Override
    public void missedChanges() {
        Events<?, ?> target = events;
        if (target != null) {
            target.tellOfMissedEvents();
        }
    }

    @Override
    public void awaitListeners(Object key) {
        Events<?, ?> target = events;
        if (target != null) {
            target.awaitRoom(key);
        }
    }
}
