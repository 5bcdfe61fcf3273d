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

    private record Request<K>(K key, Load load) {
        void handOver(BiConsumer<K, Object> found) {
            Object stored = load.stored();
            if (stored != null) {
                found.accept(key, stored);
            }
        }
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
        // Inside a callback for the key nothing can be stored, and another thread's load would wait for this one.
        boolean held = store.isHeldByCaller(key);
        while (!held) {
            Load mine = new Load(values.copyKey(key), clock.lagging());
            Load load = startOrJoin(mine, freshness);
            if (load.equals(mine)) {
                return run(mine, freshness, source);
            }
            if (load.isOwnAndRunning() && reentrant) {
                break;
            }
            if (share(load, freshness, Purpose.READ)) {
                return load.stored();
            }
        }
        Object value = ask(key, source);
        return value == null ? null : values.freeze(value);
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

    /** Waits for another's load, and tells whether it has an answer. That is in the cache before anyone returns it. */
    private boolean share(Load load, Freshness freshness, Purpose purpose) {
        if (load.isOwnAndRunning()) {
            throw new CacheException(guard.about(
                    "cannot read a key from inside the loader that is loading it. Let the loader ask its source."));
        }
        boolean answered = load.await();
        if (answered && !store.isHeldByCaller(load.key)) {
            settle(load, freshness, purpose);
        }
        return answered;
    }

    private @Nullable Object run(Load load, Freshness freshness, Supplier<? extends @Nullable Object> source) {
        try {
            load.ticket = store.beginLoad(load.key);
            // Another load or a write may have ended since the caller missed. That copy need not suit the waiters.
            Object cached = store.read(load.key, freshness.maxAge(), freshness.leastVersion());
            if (cached != null) {
                return cached;
            }
            answer(load, ask(load.key, source));
            settle(load, freshness, Purpose.READ);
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

    private void answer(Load load, @Nullable Object value) {
        if (value == null) {
            load.answer(null, 0);
        } else {
            Object stored = values.freeze(value);
            load.answer(stored, weigh(load.key, value, stored));
        }
    }

    /** Brings the cache in line with an answered load, once. A bounded read drops a copy that the source has no more. */
    private void settle(Load load, Freshness freshness, Purpose purpose) {
        Object stored = load.stored();
        if (load.spent
                || (stored == null
                        && !(purpose == Purpose.READ && freshness.isBounded() && store.contains(load.key)))) {
            return;
        }
        commit.onKey(load.key, slot -> {
            try {
                if (!load.spent && stored != null) {
                    keep(slot, load.key, stored, load.weight(), load.ticket, purpose);
                } else if (!load.spent && Commit.admitsLoad(slot, load.ticket)) {
                    commit.drop(slot, load.key, Commit.Cause.SOURCE);
                }
            } finally {
                RunningLoads.spendFrom(load);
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
            List<Request<K>> own = new ArrayList<>(remaining.size());
            List<Request<K>> shared = new ArrayList<>();
            try {
                for (K key : remaining) {
                    Load mine = new Load(values.copyKey(key), clock.lagging());
                    Load load = startOrJoin(mine, freshness);
                    (load.equals(mine) ? own : shared).add(new Request<>(key, load));
                }
                runAll(begin(own, freshness, purpose, found), freshness, loader, purpose, found);
            } catch (RuntimeException failure) {
                own.forEach(request -> request.load().fail(failure));
                throw failure;
            } finally {
                own.forEach(request -> loads.finish(request.load()));
            }
            remaining = new ArrayList<>();
            for (Request<K> request : shared) {
                if (share(request.load(), freshness, purpose)) {
                    request.handOver(found);
                } else {
                    remaining.add(request.key());
                }
            }
        }
    }

    /** Returns the requests that the source has to be asked for, after a second look at the cache. */
    private List<Request<K>> begin(
            List<Request<K>> own, Freshness freshness, Purpose purpose, BiConsumer<K, Object> found) {
        List<Object> keys = new ArrayList<>(own.size());
        own.forEach(request -> keys.add(request.load().key));
        long[] tickets = store.beginLoads(keys);
        @Nullable
        Object[] cached = purpose == Purpose.READ
                ? store.readAll(keys, freshness.maxAge(), freshness.leastVersion())
                : peekAll(keys, freshness);
        List<Request<K>> needed = new ArrayList<>(own.size());
        for (int i = 0; i < tickets.length; i++) {
            Request<K> request = own.get(i);
            request.load().ticket = tickets[i];
            Object stored = cached[i];
            if (stored == null) {
                needed.add(request);
            } else {
                loads.finish(request.load());
                found.accept(request.key(), stored);
            }
        }
        return needed;
    }

    private void runAll(
            List<Request<K>> needed,
            Freshness freshness,
            CacheLoader<K, V> loader,
            Purpose purpose,
            BiConsumer<K, Object> found) {
        if (needed.isEmpty()) {
            return;
        }
        Set<K> keys = new LinkedHashSet<>(2 * needed.size());
        needed.forEach(request -> keys.add(values.copyKey(request.load().key)));
        Map<K, V> loaded = askAll(loader, keys);
        // All are published before any is stored, so that a key that is held does not hold up the others' readers.
        for (Request<K> request : needed) {
            answer(request.load(), loaded.get(request.key()));
            request.load().publish();
            request.handOver(found);
        }
        FirstFailure failure = new FirstFailure();
        store.pipeline(() -> {
            for (Request<K> request : needed) {
                try {
                    if (!store.isHeldByCaller(request.key())) {
                        settle(request.load(), freshness, purpose);
                    }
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
}
