package dev.larder.internal.jcache;

import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.config.ManagerSettings;
import dev.larder.internal.copy.ValueCopier;
import dev.larder.internal.engine.HeapStore;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.engine.MemoryBudget;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import java.util.OptionalLong;
import java.util.ServiceLoader;

/** Chooses and opens the store for each of a manager's caches. */
final class Stores {
    private final ManagerSettings settings;
    private final ClassLoader loader;
    private final MemoryBudget budget;
    private final Copier byValue;

    Stores(ManagerSettings settings, ClassLoader loader) {
        this.settings = settings;
        this.loader = loader;
        OptionalLong ownBudget = settings.memoryBudget();
        budget = ownBudget.isPresent() ? new MemoryBudget(ownBudget.getAsLong()) : MemoryBudget.DEFAULT;
        byValue = new ValueCopier(loader);
    }

    /** Whether the cache's writes have to be weighed. */
    boolean weighs(String name, LarderConfiguration<?, ?> configuration) {
        return configuration.getRedis().isEmpty() && limits(name, configuration).weighed();
    }

    Store open(
            String name,
            LarderConfiguration<?, ?> configuration,
            Clock clock,
            Lifetimes lifetimes,
            StoreObserver observer) {
        if (configuration.getRedis().isPresent()) {
            return sharedStores().open(name, configuration, loader, lifetimes, observer);
        }
        Copier copier = configuration.isStoreByValue() ? byValue : Copier.BY_REFERENCE;
        return new HeapStore(name, limits(name, configuration), clock, copier, lifetimes, observer);
    }

    private Limits limits(String name, LarderConfiguration<?, ?> configuration) {
        long maxEntries = configuration.getMaxEntries().orElse(Limits.NONE);
        long maxBytes = configuration.getMaxBytes().orElse(Limits.NONE);
        boolean unbounded = configuration.getMaxEntries().isEmpty()
                && configuration.getMaxBytes().isEmpty();
        boolean budgeted = (unbounded || settings.isCappedByBudget(name)) && !settings.isExemptFromBudget(name);
        boolean weighed = budgeted
                || maxBytes != Limits.NONE
                || configuration.getWeigher().isPresent();
        return new Limits(maxEntries, maxBytes, weighed, configuration.isEvictionEnabled(), budgeted ? budget : null);
    }

    private SharedStoreFactory sharedStores() {
        return ServiceLoader.load(SharedStoreFactory.class, Stores.class.getClassLoader())
                .findFirst()
                .or(() -> ServiceLoader.load(SharedStoreFactory.class, loader).findFirst())
                .orElseThrow(() -> StoreException.failure(
                        "has Redis settings, but larder-redis is missing. Add the dependency dev.larder:larder-redis.",
                        null));
    }
}
