package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/** Hears of what a store does on its own. Keys are the store's own, values are in stored form; nothing is thrown. */
public interface StoreObserver {
    /** An entry reached its deadline. Its key is held, and users' code may run. */
    void expired(Object key, Object value);

    /** An entry left to make room. No users' code runs. The weight is negative where the store keeps none. */
    void evicted(Object key, Object value, long weight);

    /** Another node created (no old value), updated, or removed (no new value) an entry. In order for each key. */
    void changedElsewhere(Object key, @Nullable Object oldValue, @Nullable Object newValue);

    /** Some changes of other nodes will never be told. */
    void missedChanges();

    /** Waits while asynchronous listeners are behind. Background work calls this between events, holding no key. */
    void awaitListeners(Object key);
}
