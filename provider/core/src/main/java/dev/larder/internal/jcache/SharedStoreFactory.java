package dev.larder.internal.jcache;

import dev.larder.LarderConfiguration;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;

/** Opens the store of a cache that has Redis settings. {@code larder-redis} provides it as a service. */
public interface SharedStoreFactory {
    /**
     * Opens a store.
     *
     * @param loader resolves the classes of keys and values
     * @throws StoreException if the configuration cannot be honoured
     */
    Store open(
            String cacheName,
            LarderConfiguration<?, ?> configuration,
            ClassLoader loader,
            Lifetimes lifetimes,
            StoreObserver observer);
}
