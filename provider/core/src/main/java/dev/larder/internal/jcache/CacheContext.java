package dev.larder.internal.jcache;

import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Resources;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.event.Events;
import dev.larder.internal.jcache.event.Removals;
import dev.larder.internal.jcache.load.AsyncLoading;
import dev.larder.internal.jcache.load.LoadResults;
import dev.larder.internal.jcache.load.Loading;
import dev.larder.internal.jcache.load.NotFoundMarks;
import dev.larder.internal.jcache.load.Refresher;
import dev.larder.internal.jcache.load.RunningLoads;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Arguments;
import java.util.concurrent.ThreadLocalRandom;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** What the operations of one cache work with, built once from its configuration. */
final class CacheContext<K, V> {
    final Checks<K, V> checks;
    final Resources resources;
    final Clock clock;
    final Statistics statistics;
    final ExpiryRules expiry;
    final Store store;
    final Values<K, V> values;
    final Events<K, V> events;
    final Commit<K, V> commit;
    final RunningLoads loads;
    final LoadResults<K, V> loadResults;
    final Loading<K, V> loading;
    final @Nullable Removals<K, V> removals;
    final @Nullable NotFoundMarks marks;
    final ClassLoader classes;
    final long refreshAfter;
    final boolean onHeap;
    final boolean evicts;
    final boolean writesThrough;

    /** For {@code loadAll}, which works without read-through. */
    final @Nullable Source loader;

    /** The loader, if reads go through to it. */
    final @Nullable Source readThrough;

    /** What sessions know this cache by. Caches in other JVMs must differ, and JVMs may start in the same instant. */
    final long node = ThreadLocalRandom.current().nextLong() ^ System.nanoTime() * 0x9E3779B97F4A7C15L;

    /** Whether this cache has stored anything but items. */
    volatile boolean hasInternalKeys;

    // Made on first use, since most caches need neither.
    private @Nullable AsyncLoading asyncLoading;
    private volatile @Nullable Refresher refresher;

    @SuppressWarnings("unchecked") // A writer of supertypes takes these keys and values.
    CacheContext(
            Cache<K, V> cache,
            String name,
            LarderConfiguration<K, V> configuration,
            StoreChoice choice,
            ClassLoader classes) {
        this.classes = classes;
        onHeap = choice.onHeap();
        evicts = configuration.isEvictionEnabled();
        checks = new Checks<>(name, configuration.getKeyType(), configuration.getValueType());
        resources = new Resources(checks, classes);
        clock = StoreContext.clockOf(configuration.getTicker());
        statistics = new Statistics(this::entriesThatFit, configuration.getEvictionPolicy());
        loads = new RunningLoads(clock, Arguments.saturatedNanos(configuration.getLoadTimeout()));
        Outcomes outcomes = new Outcomes(
                loads, statistics, configuration.getRemovalListener().isPresent());
        CacheWriter<K, V> writer;
        try {
            var loaders = configuration.getCacheLoaderFactory();
            var writers = configuration.getCacheWriterFactory();
            loader = loaders == null ? null : Source.ofLoader(resources.<CacheLoader<K, V>>create(loaders));
            writer = writers == null || !configuration.isWriteThrough()
                    ? null
                    : (CacheWriter<K, V>) resources.<CacheWriter<? super K, ? super V>>create(writers);
            expiry = new ExpiryRules(checks, resources.create(configuration.getExpiryPolicyFactory()), configuration);
            store = choice.opener().open(clock, expiry, outcomes);
        } catch (RuntimeException | Error failure) {
            resources.closeAll();
            if (failure instanceof StoreException refused) {
                throw checks.translate(refused);
            }
            throw failure;
        }
        readThrough = configuration.isReadThrough() ? loader : null;
        writesThrough = writer != null;
        values = new Values<>(
                checks,
                store.copier(),
                choice.weighs(),
                configuration.getWeigher().orElse(null),
                statistics.undecodableValues::increment);
        events = new Events<>(cache, checks, values, resources, store, classes);
        removals = configuration
                .getRemovalListener()
                .map(listener -> new Removals<>(listener, checks, values, classes))
                .orElse(null);
        marks = configuration
                .getNotFoundTimeout()
                .map(timeout -> new NotFoundMarks(store, values, Arguments.saturatedNanos(timeout)))
                .orElse(null);
        hasInternalKeys = marks != null;
        refreshAfter = expiry.refreshAfter();
        outcomes.connect(events, removals, marks);
        commit = new Commit<>(checks, store, outcomes, values, expiry, events, writer);
        loadResults = new LoadResults<>(checks, values, commit, expiry, marks);
        loading = new Loading<>(checks, values, store, clock, statistics, loads, loadResults);
        try {
            checks.run(store::start);
        } catch (RuntimeException | Error failure) {
            close(false);
            throw failure;
        }
    }

    synchronized AsyncLoading asyncLoading() {
        if (asyncLoading == null) {
            asyncLoading = new AsyncLoading(loading, classes);
        }
        return asyncLoading;
    }

    Refresher refresher() {
        Refresher made = refresher;
        return made != null ? made : makeRefresher();
    }

    private synchronized Refresher makeRefresher() {
        if (refresher == null) {
            refresher = new Refresher(loading, asyncLoading(), refreshAfter, classes);
        }
        return refresher;
    }

    long failingEntries() {
        Refresher made = refresher;
        return made == null ? 0 : made.failingKeys();
    }

    /** Does now what the background would do, and waits for the listeners. */
    void cleanUp() {
        checks.run(store.space()::cleanUp);
        Refresher made = refresher;
        if (made != null) {
            made.purge();
        }
        events.awaitDelivered();
        if (removals != null) {
            removals.awaitDelivered();
        }
    }

    void close(boolean destroy) {
        try {
            loads.supersedeAll();
            checks.run(() -> store.close(destroy));
        } finally {
            events.close();
            if (removals != null) {
                removals.close();
            }
            resources.closeAll();
        }
    }

    private long entriesThatFit() {
        return store.space().entriesThatFit();
    }
}
