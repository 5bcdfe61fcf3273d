package dev.larder.internal.manager;

import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.config.ManagerSettings;
import dev.larder.internal.copy.ValueCopier;
import dev.larder.internal.engine.HeapStore;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.footprint.MemoryBudget;
import dev.larder.internal.jcache.StoreChoice;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreFactory;
import dev.larder.internal.store.StoreObserver;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Chooses the store for each of a manager's caches. */
final class Stores {
    private static final StoreObserver NOBODY = (key, oldValue, newValue, oldWeight, cause) -> {};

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

    StoreChoice choose(String name, LarderConfiguration<?, ?> configuration) {
        if (configuration.getRedis().isPresent()) {
            return ofModule("larder-redis", "Redis settings", name, configuration);
        }
        if (configuration.getDisk().isPresent()) {
            return ofModule("larder-disk", "disk settings", name, configuration);
        }
        Limits limits = limits(name, configuration);
        Copier copier = configuration.isStoreByValue() ? byValue : Copier.BY_REFERENCE;
        return new StoreChoice(
                true,
                limits.weighed(),
                (clock, lifetimes, observer) -> new HeapStore(name, limits, clock, copier, lifetimes, observer));
    }

    private Limits limits(String name, LarderConfiguration<?, ?> configuration) {
        long maxEntries = configuration.getMaxEntries().orElse(Limits.NONE);
        long maxBytes = configuration.getMaxBytes().orElse(Limits.NONE);
        boolean unbounded = configuration.getMaxEntries().isEmpty()
                && configuration.getMaxBytes().isEmpty();
        boolean budgeted = (unbounded || settings.isCappedByBudget(name)) && !settings.isExemptFromBudget(name);
        boolean evicts = configuration.isEvictionEnabled();
        boolean hasWeigher = configuration.getWeigher().isPresent();
        boolean estimated = maxBytes != Limits.NONE && !hasWeigher;
        MemoryBudget shared = budgeted ? budget : estimated && evicts ? MemoryBudget.BACKSTOP_ONLY : null;
        boolean adaptive = configuration.getEvictionPolicy() == EvictionPolicy.ADAPTIVE;
        return new Limits(maxEntries, maxBytes, hasWeigher || estimated, evicts, adaptive, shared);
    }

    private StoreChoice ofModule(String artifact, String what, String name, LarderConfiguration<?, ?> configuration) {
        LongFunction<Store> heapStores = entries -> new HeapStore(
                name,
                new Limits(entries, Limits.NONE, false, true, false, budget),
                Clock.system(),
                Copier.BY_REFERENCE,
                Lifetimes.AS_WRITTEN,
                NOBODY);
        return new StoreChoice(
                false,
                configuration.getDisk().isPresent(),
                (clock, lifetimes, observer) -> factory(artifact, what)
                        .open(new StoreContext(
                                name, configuration, loader, lifetimes, observer, byValue, budget, heapStores)));
    }

    private StoreFactory factory(String artifact, String what) {
        return Stream.of(Stores.class.getClassLoader(), loader)
                .flatMap(classes -> ServiceLoader.load(StoreFactory.class, classes).stream())
                .map(ServiceLoader.Provider::get)
                .filter(factory -> factory.artifact().equals(artifact))
                .findFirst()
                .orElseThrow(() -> StoreException.failure(
                        "has " + what + ", but " + artifact + " is missing. Add the dependency dev.larder:" + artifact
                                + ".",
                        null));
    }
}
