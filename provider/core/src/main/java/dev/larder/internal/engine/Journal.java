package dev.larder.internal.engine;

import dev.larder.internal.engine.expiry.Deadlines;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.StoreObserver;
import org.jspecify.annotations.Nullable;

/**
 * An observer that keeps a copy of a heap store elsewhere, and so hears of versions and deadlines too. Deadlines are in
 * the store's time, with {@link Long#MAX_VALUE} for none. If a method that comes before a change throws, nothing changes.
 */
public interface Journal extends StoreObserver, Deadlines.Renewals {
    /**
     * Called under the key.
     *
     * @param ownTimeout or {@link Lifetimes#UNCHANGED} for none
     */
    void beforeWrite(Object key, @Nullable Object oldValue, Object value, long version, long deadline, long ownTimeout);

    /** Called under the key, when an entry gets a timeout of its own without a write. */
    void beforeTimeout(Object value, long deadline, long ttl);
}
