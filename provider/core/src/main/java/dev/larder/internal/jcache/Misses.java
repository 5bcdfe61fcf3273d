package dev.larder.internal.jcache;

import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Load;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * What a read does once the quick look at the store has found nothing young enough. It may still serve a copy that is due
 * for a refresh, or one that stands in for a failing source. Otherwise it loads, unless a not-found mark says not to.
 */
final class Misses<K, V> {
    private final CacheContext<K, V> context;
    private final Statistics statistics;
    private final Values<K, V> values;
    private final Store store;

    Misses(CacheContext<K, V> context) {
        this.context = context;
        statistics = context.statistics;
        values = context.values;
        store = context.store;
    }

    @Nullable
    V serve(Object key, Freshness freshness, @Nullable Source source) {
        try {
            Snapshot entry = examine(key, freshness, source != null);
            if (entry != null && source != null && source.blocksCaller() && suits(entry, freshness)) {
                Load reloaded = context.refresher().reloadNow(key, entry, source);
                if (reloaded != null) {
                    statistics.read(key, true);
                    return values.thawIfAny(reloaded.value());
                }
            }
            V cached = reuse(key, entry, freshness, source);
            return cached != null || source == null || isMarked(key, freshness, source)
                    ? cached
                    : load(key, freshness, source);
        } catch (StoreException failure) {
            throw context.checks.translate(failure);
        }
    }

    private @Nullable V load(Object key, Freshness freshness, Source source) {
        try {
            return values.thawIfAny(context.loading.load(key, Request.read(source, freshness)));
        } catch (CacheLoaderException failure) {
            return staleOrThrow(key, freshness, failure);
        }
    }

    /** Adds what it can serve without loading to the map, and returns the keys that have to be loaded. */
    List<K> sift(List<K> keys, Freshness freshness, @Nullable Source source, Map<K, V> found) {
        context.checks.checkOpen();
        List<K> missing = new ArrayList<>(source == null ? 0 : keys.size());
        // Away from the heap each look is a round trip. So one finds the keys worth examining, and the load finds the
        // marks.
        boolean inBulk = !context.onHeap && keys.size() > 1;
        @Nullable Object[] present = inBulk && hasUseForOlder(freshness) ? peekAll(keys, source != null) : null;
        for (int i = 0; i < keys.size(); i++) {
            K key = keys.get(i);
            Snapshot entry = present != null && present[i] == null ? null : examine(key, freshness, source != null);
            V cached = reuse(key, entry, freshness, source);
            if (cached != null) {
                found.put(key, cached);
            } else if (source != null && (inBulk || !isMarked(key, freshness, source))) {
                missing.add(key);
            }
        }
        return missing;
    }

    private @Nullable Object[] peekAll(List<K> keys, boolean hasSource) {
        try {
            return store.readAll(keys, Touch.NONE, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
        } catch (StoreException failure) {
            Reads.throwUnlessSourceStandsIn(failure, hasSource);
            return new Object[keys.size()];
        }
    }

    void serveAll(List<K> keys, Freshness freshness, Map<K, V> found) {
        Source loader = context.readThrough;
        List<K> missing = sift(keys, freshness, loader, found);
        if (loader == null) {
            return;
        }
        try {
            context.loading.loadAll(
                    missing, Request.read(loader, freshness), (key, stored) -> found.put(key, values.thaw(stored)));
        } catch (CacheLoaderException failure) {
            missing.forEach(key -> found.computeIfAbsent(key, same -> staleOrThrow(key, freshness, failure)));
        }
    }

    /** The entry that the quick look passed over, if there could be any use for it. */
    private @Nullable Snapshot examine(Object key, Freshness freshness, boolean hasSource) {
        // The miss may come from closing, which empties the store.
        context.checks.checkOpen();
        if (!hasUseForOlder(freshness) || isExpired(key)) {
            return null;
        }
        try {
            return store.snapshot(key, Touch.NONE);
        } catch (StoreException failure) {
            Reads.throwUnlessSourceStandsIn(failure, hasSource);
            return null;
        }
    }

    /** Reading such an entry waits for its holder and runs listeners, which an asynchronous caller must be spared. */
    private boolean isExpired(Object key) {
        return context.onHeap && store.probe(key, Touch.NONE) == Store.KeyState.EXPIRED;
    }

    /** An entry that is too old for the quick look may be refreshed, stand in for its source, or be counted as stale. */
    private boolean hasUseForOlder(Freshness freshness) {
        return context.refreshAfter != Lifetimes.FOREVER
                || (freshness.maxAge() != Snapshot.ANY_AGE
                        && (statistics.isEnabled() || freshness.maxAgeOnError() > 0));
    }

    private static boolean suits(Snapshot entry, Freshness freshness) {
        return entry.satisfies(freshness.maxAge(), freshness.leastVersion());
    }

    /** Serves the entry if it may be, starts its refresh if that is due, and counts the read. */
    private @Nullable V reuse(Object key, @Nullable Snapshot entry, Freshness freshness, @Nullable Source source) {
        V value = null;
        if (entry != null && suits(entry, freshness)) {
            boolean failing = context.refresher().isFailing(key, entry);
            // An entry that went on sliding while its source fails would never expire.
            value = reread(key, failing ? Touch.USE : Touch.ACCESS, freshness.maxAge(), freshness, source != null);
            if (value != null && failing) {
                statistics.staleValuesServed.increment();
            }
            if (value != null && source != null && !source.blocksCaller()) {
                context.refresher().startReload(key, entry, source);
            }
        } else if (entry != null && entry.age() >= freshness.maxAge()) {
            statistics.count(statistics.of(key).stale, 1);
            if (source != null
                    && freshness.maxAgeOnError() > 0
                    && context.refresher().isPaused(key, entry)) {
                value = stale(key, freshness);
            }
        }
        statistics.read(key, value != null);
        return value;
    }

    /** The entry is read anew, because it may have expired since it was examined. */
    private @Nullable V reread(Object key, Touch touch, long maxAge, Freshness freshness, boolean hasSource) {
        try {
            return values.thawOrMiss(store.read(key, touch, maxAge, freshness.leastVersion()));
        } catch (StoreException failure) {
            Reads.throwUnlessSourceStandsIn(failure, hasSource);
            return null;
        }
    }

    private @Nullable V stale(Object key, Freshness freshness) {
        V value = reread(key, Touch.USE, freshness.maxAgeOnError(), freshness, true);
        if (value != null) {
            statistics.staleValuesServed.increment();
        }
        return value;
    }

    private V staleOrThrow(Object key, Freshness freshness, CacheLoaderException failure) {
        Snapshot entry = freshness.maxAgeOnError() == 0 ? null : examine(key, freshness, true);
        V value = entry == null ? null : stale(key, freshness);
        if (entry == null || value == null) {
            throw failure;
        }
        // All who shared the load come here, and it counts once. An entry that suits came after the failed load began.
        if (!suits(entry, freshness) && !context.refresher().isPaused(key, entry)) {
            context.refresher().failed(key, entry.version(), failure);
        }
        return value;
    }

    private boolean isMarked(Object key, Freshness freshness, Source source) {
        return context.marks != null && context.marks.covers(key, source, freshness);
    }
}
