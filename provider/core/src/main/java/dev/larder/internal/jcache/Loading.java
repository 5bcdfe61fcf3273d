package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import java.util.function.Supplier;
import javax.cache.CacheException;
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
        // Inside a callback for the key nothing can be stored, and another thread's load would wait for this one.
        boolean held = store.isHeldByCaller(key);
        while (!held) {
            Load mine = newLoad(key);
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

    Load newLoad(Object key) {
        return new Load(values.copyKey(key), clock.lagging());
    }

    Load startOrJoin(Load load, Freshness freshness) {
        return loads.startOrJoin(
                load,
                running -> Snapshot.satisfies(
                        clock.exact() - running.startedAt,
                        running.ticket,
                        freshness.maxAge(),
                        freshness.leastVersion()));
    }

    /** Waits for another's load, and tells whether it has an answer. That is in the cache before anyone returns it. */
    boolean share(Load load, Freshness freshness, Purpose purpose) {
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

    void answer(Load load, @Nullable Object value) {
        if (value == null) {
            load.answer(null, 0);
        } else {
            Object stored = values.freeze(value);
            load.answer(stored, weigh(load.key, value, stored));
        }
    }

    /** Brings the cache in line with an answered load, once. A bounded read drops a copy that the source has no more. */
    void settle(Load load, Freshness freshness, Purpose purpose) {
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
}
