package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Fetches what the cache could not serve, once for all who ask at the same time, and stores it unless overtaken. */
final class Loading<K, V> {
    /** Why keys are loaded. */
    enum Purpose {
        /** A reader wants the values, whether or not there is room for them. */
        READ,
        /** {@code loadAll} wants them stored. */
        FILL
    }

    private final Commit<K, V> commit;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final Clock clock;
    private final RunningLoads loads;

    Loading(Parts<K, V> parts, Commit<K, V> commit) {
        this.commit = commit;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        store = parts.store;
        clock = parts.clock;
        loads = parts.loads;
    }

    /**
     * Returns the stored form of the key's value, or null if the source has none.
     *
     * @param reentrant whether the source may ask for its own key again, which then runs it without the cache
     */
    @Nullable
    Object load(Object key, Freshness freshness, Supplier<? extends @Nullable Object> source, boolean reentrant) {
        while (true) {
            Load mine = new Load(values.copyKey(key), clock.lagging());
            Load load = startOrJoin(mine, freshness);
            if (load.equals(mine)) {
                return run(mine, freshness, source);
            }
            if (load.thread == mine.thread && reentrant) {
                Object value = ask(key, source);
                return value == null ? null : values.freeze(value);
            }
            if (await(load)) {
                return load.stored();
            }
        }
    }

    private Load startOrJoin(Load load, Freshness freshness) {
        return loads.startOrJoin(
                load,
                running -> Snapshot.satisfies(
                        clock.exact() - running.startedAt,
                        running.ticket,
                        freshness.maxAge(),
                        freshness.leastVersion()));
    }

    private boolean await(Load load) {
        if (load.isOwnAndRunning()) {
            throw new CacheException(guard.about(
                    "cannot read a key from inside the loader that is loading it. Let the loader ask its source."));
        }
        return load.await();
    }

    private @Nullable Object run(Load load, Freshness freshness, Supplier<? extends @Nullable Object> source) {
        try {
            long ticket = store.beginLoad(load.key);
            if (load.begin(ticket, store.read(load.key, freshness.maxAge(), freshness.leastVersion()))) {
                accept(load, ask(load.key, source), freshness, Purpose.READ);
            }
            return load.stored();
        } catch (RuntimeException failure) {
            load.fail(failure);
            throw failure;
        } finally {
            loads.finish(load);
        }
    }

    /** Calls a source, and turns its failure into the standard one. */
    <T extends @Nullable Object> T ask(Object key, Supplier<T> source) {
        return ask(statistics.of(key), 1, source);
    }

    <T extends @Nullable Object> T ask(Statistics.ReadCounts counts, int keys, Supplier<T> source) {
        guard.checkOpen();
        long start = statistics.start(counts.loadTime);
        try {
            T result = source.get();
            counts.loadTime.stop(start, keys);
            return result;
        } catch (Exception failure) {
            throw guard.loaderFailed(failure);
        }
    }

    private void accept(Load load, @Nullable Object value, Freshness freshness, Purpose purpose) {
        if (value == null) {
            load.answer(null);
            if (purpose == Purpose.READ && freshness.isBounded() && store.contains(load.key)) {
                // The source no longer has what the old copy holds.
                commit.onKey(
                        load.key,
                        slot -> !load.overtaken
                                && slot.lease() == Slot.NO_LEASE
                                && slot.acceptsLoad(load.ticket)
                                && commit.drop(slot, load.key, Commit.Cause.SOURCE));
            }
            return;
        }
        Object stored = values.freeze(value);
        long weight = weigh(load.key, value, stored);
        load.answer(stored);
        commit.onKey(load.key, slot -> {
            if (!load.overtaken) {
                keep(slot, load.key, stored, weight, load.ticket, purpose);
            }
            return true;
        });
    }

    void keep(Slot slot, Object key, Object stored, long weight, long ticket, Purpose purpose) {
        try {
            commit.load(slot, key, stored, weight, ticket);
        } catch (StoreException failure) {
            if (!failure.isFull() || purpose == Purpose.FILL) {
                throw failure;
            }
        }
    }

    @SuppressWarnings("unchecked") // Only pages have other types.
    long weigh(Object key, Object value, Object stored) {
        if (key instanceof PageKey) {
            return commit.estimate(key, stored);
        }
        guard.checkTypes(key, value);
        return commit.weigh((K) key, (V) value, stored);
    }

    /**
     * Loads with one call of the loader those keys that nobody else is loading, and only then waits for the others, so
     * calls with the same keys in any order cannot deadlock.
     */
    void loadAll(
            List<K> keys, Freshness freshness, CacheLoader<K, V> loader, Purpose purpose, BiConsumer<K, Object> found) {
        for (List<K> remaining = keys; !remaining.isEmpty(); ) {
            List<Load> all = new ArrayList<>(remaining.size());
            List<Load> own = new ArrayList<>(remaining.size());
            try {
                for (K key : remaining) {
                    Load mine = new Load(values.copyKey(key), clock.lagging());
                    Load load = startOrJoin(mine, freshness);
                    all.add(load);
                    if (load.equals(mine)) {
                        own.add(mine);
                    }
                }
                runAll(own, freshness, loader, purpose);
            } catch (RuntimeException failure) {
                own.forEach(load -> load.fail(failure));
                throw failure;
            } finally {
                own.forEach(loads::finish);
            }
            remaining = collect(remaining, all, found);
        }
    }

    private void runAll(List<Load> own, Freshness freshness, CacheLoader<K, V> loader, Purpose purpose) {
        List<Object> ownKeys = new ArrayList<>(own.size());
        own.forEach(load -> ownKeys.add(load.key));
        long[] tickets = store.beginLoads(ownKeys);
        @Nullable
        Object[] cached = purpose == Purpose.READ
                ? store.readAll(ownKeys, freshness.maxAge(), freshness.leastVersion())
                : peekAll(ownKeys, freshness);
        List<Load> needed = new ArrayList<>(own.size());
        Set<K> keys = new LinkedHashSet<>();
        for (int i = 0; i < tickets.length; i++) {
            if (own.get(i).begin(tickets[i], cached[i])) {
                needed.add(own.get(i));
                keys.add(values.copyKey(ownKeys.get(i)));
            }
        }
        if (needed.isEmpty()) {
            return;
        }
        Map<K, V> loaded = askAll(loader, keys);
        FirstFailure failure = new FirstFailure();
        store.pipeline(() -> {
            for (Load load : needed) {
                try {
                    accept(load, loaded.get(load.key), freshness, purpose);
                } catch (CacheEntryListenerException thrown) {
                    failure.add(thrown);
                }
            }
        });
        failure.throwIfAny();
    }

    /** Filling the cache is no use of the entries that are there already. */
    private @Nullable Object[] peekAll(List<Object> keys, Freshness freshness) {
        @Nullable Object[] present = new Object[keys.size()];
        for (int i = 0; i < present.length && !freshness.isBounded(); i++) {
            Snapshot entry = store.peek(keys.get(i));
            present[i] = entry == null ? null : entry.value();
        }
        return present;
    }

    Map<K, V> askAll(CacheLoader<K, V> loader, Set<K> keys) {
        Map<K, V> loaded = ask(statistics.items, keys.size(), () -> loader.loadAll(keys));
        return loaded == null ? Map.of() : loaded;
    }

    /** Hands over the answers, and returns the keys whose load was given up by another thread. */
    private List<K> collect(List<K> keys, List<Load> all, BiConsumer<K, Object> found) {
        List<K> abandoned = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Load load = all.get(i);
            if (!await(load)) {
                abandoned.add(keys.get(i));
            } else if (load.stored() != null) {
                found.accept(keys.get(i), load.stored());
            }
        }
        return abandoned;
    }
}
