package dev.larder.internal.jcache;

import dev.larder.internal.jcache.event.Events;
import dev.larder.internal.jcache.load.RunningLoads;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.InternalKey;
import dev.larder.internal.store.StoreObserver;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** Turns what a store reports into superseded loads, statistics and events, for every kind of change alike. */
final class Outcomes implements StoreObserver {
    private final RunningLoads loads;
    private final Statistics statistics;

    /** Set once the store is open, since events need its copier, and before the cache is handed to anyone. */
    private @Nullable Events<?, ?> events;

    Outcomes(RunningLoads loads, Statistics statistics) {
        this.loads = loads;
        this.statistics = statistics;
    }

    void publishTo(Events<?, ?> target) {
        events = target;
    }

    @Override
    public void changed(Object key, @Nullable Object oldValue, @Nullable Object newValue, long oldWeight, Cause cause) {
        if (cause == Cause.WRITE || cause == Cause.INVALIDATION) {
            loads.supersede(key);
        }
        if (statistics.isEnabled()) {
            count(key, oldValue, newValue, oldWeight, cause);
        }
        Events<?, ?> target = events;
        if (target != null && target.any() && InternalKey.isItem(key)) {
            publish(target, key, oldValue, newValue, cause);
        }
    }

    private void count(Object key, @Nullable Object oldValue, @Nullable Object newValue, long oldWeight, Cause cause) {
        if (cause == Cause.WRITE && newValue != null) {
            statistics.puts.increment();
        } else if (cause == Cause.WRITE && oldValue != null) {
            statistics.removals.increment();
        } else if (cause == Cause.EVICTION && oldValue != null) {
            statistics.evicted(key, oldValue, oldWeight);
        } else if (cause == Cause.EXPIRY) {
            statistics.expirations.increment();
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static void publish(
            Events<?, ?> events, Object key, @Nullable Object oldValue, @Nullable Object newValue, Cause cause) {
        Object value = newValue != null ? newValue : oldValue;
        // An unread value means that the first listener came while the change was under way.
        if (value == null || oldValue == UNREAD) {
            return;
        }
        EventType type =
                newValue == null ? EventType.REMOVED : oldValue == null ? EventType.CREATED : EventType.UPDATED;
        if (cause == Cause.WRITE || cause == Cause.INVALIDATION || cause == Cause.LOAD) {
            events.publish(type, key, value, oldValue);
        } else if (cause == Cause.REMOTE || cause == Cause.EXPIRY) {
            events.publishLogged(cause == Cause.EXPIRY ? EventType.EXPIRED : type, key, value, oldValue);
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
