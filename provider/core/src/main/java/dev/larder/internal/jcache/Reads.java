package dev.larder.internal.jcache;

import dev.larder.LarderEntry;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.load.Loading;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads from the store, and from a source where the store cannot serve them. The arguments have been checked. */
final class Reads<K, V> {
    private final Loading<K, V> loading;
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final @Nullable Source readThrough;
    private final boolean byReference;

    /**
     * Whether the cache is open and counts nothing, so that a hit has only this to check. Every store's read is
     * ordered, so no loop of reads can keep an old value of it.
     */
    private boolean plain;

    Reads(CacheContext<K, V> context) {
        loading = context.loading;
        checks = context.checks;
        values = context.values;
        statistics = context.statistics;
        store = context.store;
        readThrough = context.readThrough;
        byReference = store.copier() == Copier.BY_REFERENCE;
    }

    /** Call after the cache has closed, or has switched its statistics. */
    synchronized void review() {
        plain = !checks.isClosed() && !statistics.isEnabled();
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
                checks.checkKey(key);
                stored = cached(key, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
            }
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
        if (stored == null) {
            return values.thawIfAny(miss(key, Snapshot.ANY_AGE, Snapshot.ANY_VERSION, readThrough));
        }
        return byReference ? (V) stored : values.thaw(stored);
    }

    /** Gives the stored form of an item or a page. */
    @Nullable
    Object get(Object key, long maxAge, long leastVersion, @Nullable Source source) {
        Object stored = checks.<@Nullable Object>translating(() -> cached(key, maxAge, leastVersion));
        return stored != null ? stored : miss(key, maxAge, leastVersion, source);
    }

    private @Nullable Object cached(Object key, long maxAge, long leastVersion) {
        long start = statistics.start(statistics.getTime);
        Object stored = maxAge == Snapshot.ANY_AGE && leastVersion == Snapshot.ANY_VERSION
                ? store.read(key)
                : store.read(key, Touch.ACCESS, maxAge, leastVersion);
        statistics.getTime.stop(start, 1);
        statistics.read(key, stored != null);
        return stored;
    }

    private @Nullable Object miss(Object key, long maxAge, long leastVersion, @Nullable Source source) {
        // The miss may come from closing, which empties the store.
        checks.checkOpen();
        try {
            countIfStale(key, maxAge);
            return source == null
                    ? null
                    : loading.load(key, new Request(Request.Purpose.READ, source, maxAge, leastVersion));
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    private void countIfStale(Object key, long maxAge) {
        Snapshot entry = maxAge != Snapshot.ANY_AGE && statistics.isEnabled() ? store.snapshot(key, Touch.NONE) : null;
        if (entry != null && entry.age() >= maxAge) {
            statistics.of(key).stale.increment();
        }
    }

    Map<K, V> getAll(List<K> keys, long maxAge, long leastVersion) {
        try {
            long start = statistics.start(statistics.getTime);
            @Nullable Object[] cached = store.readAll(keys, Touch.ACCESS, maxAge, leastVersion);
            statistics.getTime.stop(start, keys.size());
            checks.checkOpen();
            Map<K, V> found = new HashMap<>((int) (keys.size() / 0.75) + 1);
            List<K> missing = new ArrayList<>();
            for (int i = 0; i < cached.length; i++) {
                K key = keys.get(i);
                Object stored = cached[i];
                statistics.read(key, stored != null);
                if (stored != null) {
                    found.put(key, values.thaw(stored));
                } else {
                    countIfStale(key, maxAge);
                    missing.add(key);
                }
            }
            if (readThrough != null) {
                loading.loadAll(
                        missing,
                        new Request(Request.Purpose.READ, readThrough, maxAge, leastVersion),
                        (key, stored) -> found.put(key, values.thaw(stored)));
            }
            return found;
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    @Nullable
    LarderEntry<K, V> getEntry(K key) {
        try {
            Snapshot entry = store.snapshot(key, Touch.ACCESS);
            checks.checkOpen();
            V value = entry == null ? null : values.thawOrMiss(entry.value());
            statistics.read(key, value != null);
            return entry == null || value == null ? null : new ReadEntry<>(key, value, entry);
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    boolean contains(K key) {
        try {
            boolean present = store.read(key, Touch.NONE, Snapshot.ANY_AGE, Snapshot.ANY_VERSION) != null;
            checks.checkOpen();
            return present;
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }
}
