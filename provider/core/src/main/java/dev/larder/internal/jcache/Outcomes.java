package dev.larder.internal.jcache;

import dev.larder.RemovalCause;
import dev.larder.internal.jcache.event.Events;
import dev.larder.internal.jcache.event.Removals;
import dev.larder.internal.jcache.load.NotFoundMarks;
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

    private final boolean hasRemovalListener;

    // Set once the store is open, since they need it, and before the cache is handed to anyone.
    private @Nullable Events<?, ?> events;
    private @Nullable Removals<?, ?> removals;
    private @Nullable NotFoundMarks marks;

    Outcomes(RunningLoads loads, Statistics statistics, boolean hasRemovalListener) {
        this.hasRemovalListener = hasRemovalListener;
        this.loads = loads;
        this.statistics = statistics;
    }

    void connect(Events<?, ?> events, @Nullable Removals<?, ?> removals, @Nullable NotFoundMarks marks) {
        this.events = events;
        this.removals = removals;
        this.marks = marks;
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
        if (target != null && (target.any() || removals != null || marks != null) && InternalKey.isItem(key)) {
            announce(target, key, oldValue, newValue, cause);
        }
    }

    @SuppressWarnings("ReferenceEquality") // Putting the same object again is no removal.
    private void announce(
            Events<?, ?> target, Object key, @Nullable Object oldValue, @Nullable Object newValue, Cause cause) {
        if (removals != null && oldValue != null && oldValue != newValue) {
            removals.add(key, oldValue, removalCause(cause, newValue != null));
        }
        try {
            if (marks != null
                    && (cause == Cause.WRITE
                            || cause == Cause.INVALIDATION
                            || (cause == Cause.LOAD && newValue != null))) {
                marks.remove(key);
            }
        } finally {
            publish(target, key, oldValue, newValue, cause);
        }
    }

    private static RemovalCause removalCause(Cause cause, boolean hasSuccessor) {
        return switch (cause) {
            case WRITE, INVALIDATION, LOAD, REMOTE -> hasSuccessor ? RemovalCause.REPLACED : RemovalCause.REMOVED;
            case SUPERSEDED -> RemovalCause.REPLACED;
            case EXPIRY, EXPIRY_ON_CREATION -> RemovalCause.EXPIRED;
            case EVICTION -> RemovalCause.EVICTED;
            case CLEAR -> RemovalCause.CLEARED;
        };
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
        if (value == null || oldValue == UNREAD || !events.any()) {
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
        if (removals != null) {
            removals.awaitRoom(key);
        }
    }

    @Override
    public boolean hearsClears() {
        return hasRemovalListener;
    }

    @Override
    public void count(Count count) {
        switch (count) {
            case LOCAL_HIT -> statistics.count(statistics.localHits, 1);
            case DISK_HIT -> statistics.count(statistics.diskHits, 1);
            case OUTAGE_BEGAN -> {
                statistics.outages.increment();
                statistics.serversDown.add(1);
            }
            case OUTAGE_ENDED -> statistics.serversDown.add(-1);
        }
    }
}
