package dev.larder.internal.jcache;

import dev.larder.LarderEntry;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Reads from the store, and from a source where the store cannot serve them. The arguments have been checked. */
final class Reads<K, V> {
    private final Commit<K, V> commit;
    private final Loading<K, V> loading;
    private final BulkLoading<K, V> bulkLoading;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final @Nullable CacheLoader<K, V> readThrough;
    private final boolean byReference;

    /** Whether the cache is open and counts nothing, so that a hit has only this to check. Every store's read is
     * ordered, so no loop of reads can keep an old value of it. */
    private boolean plain;

    Reads(Parts<K, V> parts, Commit<K, V> commit, Loading<K, V> loading, BulkLoading<K, V> bulkLoading) {
        this.bulkLoading = bulkLoading;
        this.commit = commit;
        this.loading = loading;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        store = parts.store;
        readThrough = parts.readThrough;
        byReference = store.copier() == Copier.BY_REFERENCE;
    }

    /** Call after the cache has closed, or has switched its statistics. */
    synchronized void review() {
        plain = !guard.isClosed() && !statistics.isEnabled();
    }

    /** The standard read. It is kept short, since most programs call little else. */
    @SuppressWarnings("unchecked") // By reference, the stored form is the value.
    @Nullable
    V get(K key) {
        Object stored;
        try {
            if (plain && key != null) {
                stored = store.read(key);
            } else {
                guard.checkKey(key);
                stored = cached(key, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
            }
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
        if (stored == null) {
            return values.thawIfAny(miss(key, Snapshot.ANY_AGE, Snapshot.ANY_VERSION, null));
        }
        return byReference ? (V) stored : values.thaw(stored);
    }

    @Nullable
    V get(K key, long maxAge, long leastVersion, @Nullable Function<? super K, ? extends @Nullable V> source) {
        Object stored = cached(key, maxAge, leastVersion);
        return values.thawIfAny(stored != null ? stored : miss(key, maxAge, leastVersion, source));
    }

    /** The stored form of an item or a page, if the cache can serve it. */
    @Nullable
    Object cached(Object key, long maxAge, long leastVersion) {
        try {
            if (!statistics.isEnabled()) {
                return store.read(key, maxAge, leastVersion);
            }
            Statistics.ReadCounts counts = statistics.of(key);
            long start = key instanceof PageKey ? MeanTime.NOT_TIMED : statistics.getTime.start();
            Object stored = store.read(key, maxAge, leastVersion);
            statistics.getTime.stop(start, 1);
            statistics.read(counts, key, stored != null);
            return stored;
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }

    private @Nullable Object miss(
            K key, long maxAge, long leastVersion, @Nullable Function<? super K, ? extends @Nullable V> source) {
        // The miss may come from closing, which empties the store.
        guard.checkOpen();
        if (source != null) {
            return fetch(key, new Freshness(maxAge, leastVersion), () -> source.apply(key), true);
        }
        CacheLoader<K, V> loader = readThrough;
        if (loader != null) {
            return fetch(key, new Freshness(maxAge, leastVersion), () -> loader.load(key), false);
        }
        if (maxAge != Snapshot.ANY_AGE) {
            guard.translating(() -> noteIfStale(key, maxAge, true));
        }
        return null;
    }

    @Nullable
    Object fetch(Object key, Freshness freshness, Supplier<? extends @Nullable Object> source, boolean reentrant) {
        try {
            noteIfStale(key, freshness.maxAge(), false);
            return loading.load(key, freshness, source, reentrant);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }

    /** After a miss, counts an entry that was too old, and drops it if there is no source to refresh it. */
    private boolean noteIfStale(Object key, long maxAge, boolean drop) {
        Snapshot entry = maxAge != Snapshot.ANY_AGE && (drop || statistics.isEnabled()) ? store.peek(key) : null;
        if (entry == null || entry.age() < maxAge) {
            return false;
        }
        statistics.count(statistics.of(key).stale, 1);
        return drop
                && !store.isHeldByCaller(key)
                && commit.onKey(
                        key,
                        slot -> slot.value() != null
                                && slot.version() == entry.version()
                                && slot.lease() == Slot.NO_LEASE
                                && commit.drop(slot, key, Commit.Cause.SOURCE));
    }

    Map<K, V> getAll(List<K> keys, Freshness freshness) {
        try {
            long start = statistics.start(statistics.getTime);
            @Nullable Object[] cached = store.readAll(keys, freshness.maxAge(), freshness.leastVersion());
            statistics.getTime.stop(start, keys.size());
            guard.checkOpen();
            Map<K, V> found = new HashMap<>((int) (keys.size() / 0.75) + 1);
            List<K> missing = new ArrayList<>();
            for (int i = 0; i < cached.length; i++) {
                K key = keys.get(i);
                Object stored = cached[i];
                statistics.read(key, stored != null);
                if (stored != null) {
                    found.put(key, values.thaw(stored));
                } else {
                    noteIfStale(key, freshness.maxAge(), readThrough == null);
                    missing.add(key);
                }
            }
            if (readThrough != null) {
                bulkLoading.loadAll(
                        missing,
                        freshness,
                        readThrough,
                        Loading.Purpose.READ,
                        (key, stored) -> found.put(key, values.thaw(stored)));
            }
            return found;
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }

    @Nullable
    LarderEntry<K, V> getEntry(K key) {
        try {
            Snapshot entry = store.readEntry(key);
            guard.checkOpen();
            statistics.read(key, entry != null);
            return entry == null ? null : new ReadEntry<>(key, values.thaw(entry.value()), entry, null);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }

    boolean contains(K key) {
        try {
            boolean present = store.contains(key);
            guard.checkOpen();
            return present;
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }
}
