package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/** Hears of everything that happens in a store. Statistics, events and the outdating of loads all hang on this. */
public interface StoreObserver {
    /** The old value of a change that was made without a look: any set, or a removal that found a value. */
    Object UNREAD = new Object();

    long UNWEIGHED = -1;

    /** What only some stores count. */
    enum Count {
        /** A read was served from the heap in front of Redis or a disk. */
        LOCAL_HIT,
        DISK_HIT,
        OUTAGE_BEGAN,
        OUTAGE_ENDED
    }

    /**
     * Reports a change, in order for each key: the key is still held, unless the change was one of a batch that nobody
     * listens to. Values are in stored form, and both are null if nothing changed.
     *
     * <p>Listeners run in this call, but not for {@link Cause#EVICTION} or {@link Cause#CLEAR}. Their failures are thrown
     * only for the causes that {@link Slots} are given.
     *
     * @param oldWeight or {@link #UNWEIGHED}; it matters only for an eviction
     */
    void changed(Object key, @Nullable Object oldValue, @Nullable Object newValue, long oldWeight, Cause cause);

    /** Whether clearing and closing have to report each value. The answer never changes. */
    default boolean hearsClears() {
        return false;
    }

    /** Some changes of other nodes will never be reported. */
    default void missedChanges() {}

    /** Waits while asynchronous listeners are behind. Background work calls this between changes, holding no key. */
    default void awaitListeners(Object key) {}

    default void count(Count count) {}
}
