package dev.larder.internal.jcache;

import dev.larder.LarderConfiguration;
import dev.larder.Weigher;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** What the rules of one cache work with, built once from its configuration. */
final class Parts<K, V> {
    final Guard<K, V> guard;
    final Resources resources;
    final Clock clock;
    final Statistics statistics;
    final ExpiryRules expiry;
    final Store store;
    final Values<K, V> values;
    final Events<K, V> events;
    final RunningLoads loads = new RunningLoads();

    /** For {@code loadAll}, which works without read-through. */
    final @Nullable CacheLoader<K, V> loader;

    /** The loader, if reads go through to it. */
    final @Nullable CacheLoader<K, V> readThrough;

    final @Nullable CacheWriter<K, V> writer;
    final @Nullable Weigher<K, V> weigher;
    final boolean weighs;

    @SuppressWarnings("unchecked") // A writer of supertypes takes these keys and values.
    Parts(Cache<K, V> cache, String name, LarderConfiguration<K, V> configuration, Stores stores, ClassLoader classes) {
        guard = new Guard<>(name, configuration.getKeyType(), configuration.getValueType());
        resources = new Resources(guard, classes);
        clock = new Clock(configuration.getTicker());
        statistics = new Statistics(this::entriesThatFit);
        weigher = configuration.getWeigher().orElse(null);
        weighs = stores.weighs(name, configuration);
        StoreEvents observer = new StoreEvents(statistics);
        try {
            var loaders = configuration.getCacheLoaderFactory();
            var writers = configuration.getCacheWriterFactory();
            loader = loaders == null ? null : resources.create(loaders);
            readThrough = configuration.isReadThrough() ? loader : null;
            writer = writers == null || !configuration.isWriteThrough()
                    ? null
                    : (CacheWriter<K, V>) resources.<CacheWriter<? super K, ? super V>>create(writers);
            expiry = new ExpiryRules(guard, resources.create(configuration.getExpiryPolicyFactory()));
            store = stores.open(name, configuration, clock, expiry, observer);
        } catch (RuntimeException failure) {
            resources.closeAll();
            throw failure instanceof StoreException refused ? guard.translate(refused) : failure;
        }
        values = new Values<>(guard, store.copier());
        events = new Events<>(cache, guard, values, resources, store, classes);
        observer.publishTo(events);
    }

    private long entriesThatFit() {
        return store.entriesThatFit();
    }
}
