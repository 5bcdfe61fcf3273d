package dev.larder.internal.jcache;

import dev.larder.LarderEntry;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.load.Freshness;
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

/** Reads from the store. What that cannot serve at once is left to {@link Misses}. */
final class Reads<K, V> {
    final Misses<K, V> misses;
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final @Nullable Source readThrough;
    private final long refreshAfter;

    private final boolean byReference;

    /**
     * Whether the cache is open and counts nothing, so that a hit has only this to check. Every store's read
     * is ordered, so no loop of reads can keep an old value of it.
     */
    private boolean plain;

    Reads(CacheContext<K, V> context) {
        misses = new Misses<>(context);
        checks = context.checks;
        values = context.values;
        statistics = context.statistics;
        store = context.store;
        readThrough = context.readThrough;
        refreshAfter = context.refreshAfter;

        byReference = store.copier() == Copier.BY_REFERENCE;
    }

    /** Call after the cache has closed, or has switched its statistics. */
    synchronized void review() {
        plain = !checks.isClosed() && !statistics.isEnabled();
    }

    /** The standard read. */
    @Nullable
    V get(K key) {
        V value = hit(key, readThrough != null, true);
        return value != null ? value : misses.serve(key, Freshness.ANY, readThrough);
    }

    /**
     * Checks the key, and gives its value if a read without a bound has no more to do. Most programs call little else.
     *
     * @param expires false for a caller that must neither wait for a key in the heap nor run a listener
     */
    @Nullable
    V hit(K key, boolean hasSource, boolean expires) {
        if (plain && key != null) {
            try {
                return valueOf(store.read(key, expires));
            } catch (StoreException failure) {
                return missOrThrow(failure, hasSource);
            }
        }
        checks.checkKey(key);
        return hit(key, Snapshot.ANY_AGE, Snapshot.ANY_VERSION, hasSource, expires);
    }

    @SuppressWarnings("unchecked") // By reference, the stored form is the value.
    private @Nullable V valueOf(@Nullable Object stored) {
        return byReference ? (V) stored : values.thawOrMiss(stored);
    }

    /** Reads an item or a page, whose key has been checked. */
    @Nullable
    V get(Object key, Freshness freshness, @Nullable Source source) {
        V value = hit(key, freshness.maxAge(), freshness.leastVersion(), source != null, true);
        return value != null ? value : misses.serve(key, freshness, source);
    }

    @Nullable
    V hit(Object key, long maxAge, long leastVersion, boolean hasSource, boolean expires) {
        long start = statistics.startRead(key);
        V value = null;
        try {
            value = values.thawOrMiss(
                    maxAge == Snapshot.ANY_AGE && leastVersion == Snapshot.ANY_VERSION
                            ? store.read(key, expires)
                            : store.read(key, Touch.ACCESS, Math.min(maxAge, refreshAfter), leastVersion));
        } catch (StoreException failure) {
            missOrThrow(failure, hasSource);
        }
        statistics.getTime.stop(start, 1);
        if (value != null) {
            statistics.read(key, true);
        }
        return value;
    }

    private @Nullable V missOrThrow(StoreException failure, boolean hasSource) {
        checks.run(() -> throwUnlessSourceStandsIn(failure, hasSource));
        return null;
    }

    /** In an outage a read that has a source goes on as after a miss. */
    static void throwUnlessSourceStandsIn(StoreException failure, boolean hasSource) {
        if (!hasSource || !failure.isUnavailable()) {
            throw failure;
        }
    }

    Map<K, V> getAll(List<K> keys, Freshness freshness) {
        try {
            Map<K, V> found = new HashMap<>((int) (keys.size() / 0.75) + 1);
            misses.serveAll(hitAll(keys, freshness, found), freshness, found);
            return found;
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    /** Adds the hits to the map, and returns the other keys. */
    List<K> hitAll(List<K> keys, Freshness freshness, Map<K, V> found) {
        long start = statistics.start(statistics.getTime);
        @Nullable Object[] cached;
        try {
            cached = store.readAll(
                    keys, Touch.ACCESS, Math.min(freshness.maxAge(), refreshAfter), freshness.leastVersion());
        } catch (StoreException failure) {
            throwUnlessSourceStandsIn(failure, readThrough != null);
            return keys;
        }
        statistics.getTime.stop(start, keys.size());
        List<K> others = new ArrayList<>();
        for (int i = 0; i < cached.length; i++) {
            K key = keys.get(i);
            V value = values.thawOrMiss(cached[i]);
            if (value == null) {
                others.add(key);
            } else {
                statistics.read(key, true);
                found.put(key, value);
            }
        }
        return others;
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
