package dev.larder.redis;

import dev.larder.Ticker;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.engine.HeapStore;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreObserver;
import org.jspecify.annotations.Nullable;

/** Makes heap stores for this module's own use: they copy nothing, renew nothing and tell no one. */
final class LocalStores {
    private LocalStores() {}

    static Store ofAtMost(String cacheName, long entries) {
        Passive passive = new Passive();
        return new HeapStore(
                cacheName,
                Limits.ofEntries(entries),
                new Clock(Ticker.system()),
                Copier.BY_REFERENCE,
                passive,
                passive);
    }

    private static final class Passive implements Lifetimes, StoreObserver {
        @Override
        public long onAccess() {
            return UNCHANGED;
        }

        @Override
        public boolean isFixed() {
            return true;
        }

        @Override
        public void expired(Object key, Object value) {}

        @Override
        public void evicted(Object key, Object value, long weight) {}

        @Override
        public void changedElsewhere(Object key, @Nullable Object oldValue, @Nullable Object newValue) {}

        @Override
        public void missedChanges() {}

        @Override
        public void awaitListeners(Object key) {}
    }
}
