package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.StackHeadroom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Loads for callers that wait: fetches the keys that nobody else is loading, and shares the loads of the others. */
public final class Loading<K, V> {
    final Checks<K, V> checks;
    final Values<K, V> values;
    final Store store;
    final Clock clock;
    final RunningLoads running;
    final LoadResults<K, V> results;
    final Statistics statistics;

    public Loading(
            Checks<K, V> checks,
            Values<K, V> values,
            Store store,
            Clock clock,
            Statistics statistics,
            RunningLoads running,
            LoadResults<K, V> results) {
        this.checks = checks;
        this.values = values;
        this.store = store;
        this.clock = clock;
        this.statistics = statistics;
        this.running = running;
        this.results = results;
    }

    /** Returns the stored form of the key's value, or null if the source has none. */
    public @Nullable Object load(Object key, Request request) {
        StackHeadroom.ensure();
        boolean alone = false;
        while (true) {
            Fetch fetch = new Fetch(this, request);
            Load load;
            try {
                load = fetch.add(key, alone);
                run(fetch, key);
            } finally {
                fetch.end();
            }
            if (await(load, fetch)) {
                return load.value();
            }
            Object cached = lookAgain(key, request);
            if (cached != null) {
                return cached;
            }
            alone = isDeadlocked(load);
        }
    }

    /**
     * Hands over the stored form of each key that has a value. It makes its own call of the loader before it waits for
     * others', so calls with the same keys in any order cannot deadlock.
     */
    public void loadAll(List<K> keys, Request request, BiConsumer<K, Object> found) {
        StackHeadroom.ensure();
        Set<K> alone = new HashSet<>();
        for (List<K> remaining = keys; !remaining.isEmpty(); ) {
            Fetch fetch = new Fetch(this, request);
            List<Load> loads = new ArrayList<>(remaining.size());
            try {
                remaining.forEach(key -> loads.add(fetch.add(key, !alone.isEmpty() && alone.contains(key))));
                run(fetch, null);
            } finally {
                fetch.end();
            }
            List<K> unanswered = new ArrayList<>();
            for (int i = 0; i < loads.size(); i++) {
                K key = remaining.get(i);
                Load load = loads.get(i);
                if (await(load, fetch)) {
                    Object stored = load.value();
                    if (stored != null) {
                        found.accept(key, stored);
                    }
                } else {
                    unanswered.add(key);
                    if (isDeadlocked(load)) {
                        alone.add(key);
                    }
                }
            }
            remaining = unanswered;
        }
    }

    /**
     * Loads a key that the caller holds. The caller decides whether to {@link LoadResults#storeForProcessor} it, and then
     * calls {@link #end}.
     */
    public Load loadHeld(Object key, Request request) {
        Fetch fetch = new Fetch(this, request);
        try {
            Load load = fetch.add(key, true);
            askOne(fetch, key);
            return load;
        } catch (StoreException failure) {
            fetch.end();
            throw checks.translate(failure);
        } catch (RuntimeException | Error failure) {
            fetch.end();
            throw failure;
        }
    }

    public void end(Load held) {
        held.fetch.end();
        results.accountForUnstored(held);
    }

    /**
     * Takes a fetch from its beginning to just before its end, on this thread.
     *
     * @param key the only key as the caller gave it, since the source may change it; null to ask in bulk
     */
    void run(Fetch fetch, @Nullable Object key) {
        try {
            if (key == null) {
                askMany(fetch);
            } else {
                askOne(fetch, key);
            }
            fetch.store();
        } catch (StoreException thrown) {
            RuntimeException failure = checks.translate(thrown);
            fetch.fail(failure);
            throw failure;
        } catch (RuntimeException failure) {
            fetch.fail(failure);
            throw failure;
        }
    }

    private void askOne(Fetch fetch, Object key) {
        List<Load> needed = fetch.begin();
        if (!needed.isEmpty()) {
            results.answer(needed.get(0), ask(key, fetch.request.source()));
        }
    }

    private void askMany(Fetch fetch) {
        List<Load> needed = fetch.begin();
        Map<?, ?> loaded =
                askAll(needed.stream().map(load -> values.copyKey(load.key)).toList(), fetch.request.source());
        needed.forEach(load -> results.answer(load, loaded.get(load.key)));
    }

    /** Calls a source without the cache. */
    public @Nullable Object ask(Object key, Source source) {
        return this.<@Nullable Object>call(statistics.of(key), 1, () -> source.load(key));
    }

    /** Calls a loader without the cache. */
    public Map<?, ?> askAll(List<?> keys, Source loader) {
        return keys.isEmpty()
                ? Map.of()
                : call(statistics.items, keys.size(), () -> loader.loadAll(new LinkedHashSet<>(keys)));
    }

    private <T extends @Nullable Object> T call(Statistics.ReadCounts counts, int keys, Supplier<T> source) {
        long start = beforeCall(counts, keys);
        try {
            T result = source.get();
            counts.loadTime.stop(start, keys);
            return result;
        } catch (Exception failure) {
            throw callFailed(failure, keys);
        }
    }

    /** Counts a call of a source, and starts timing it. */
    long beforeCall(Statistics.ReadCounts counts, int keys) {
        checks.checkOpen();
        statistics.count(statistics.loads, keys);
        return statistics.start(counts.loadTime);
    }

    RuntimeException callFailed(Throwable failure, int keys) {
        statistics.loadFailures.add(keys);
        return checks.loaderFailed(failure);
    }

    /** Waits for a load that is another's, and tells whether it has a result. That is in the cache before anyone returns it. */
    private boolean await(Load load, Fetch own) {
        if (load.fetch.equals(own)) {
            return load.hasResultFor(own);
        }
        load.await(() -> running.isTimedOut(load));
        if (!load.isDone() && Thread.currentThread().isInterrupted()) {
            throw new CacheException(
                    checks.about(
                            "was interrupted while it waited for a load. Call again once the interrupt is handled."),
                    new InterruptedException());
        }
        boolean answered = load.hasResultFor(own);
        if (answered) {
            results.store(load);
        }
        return answered;
    }

    /** Whether a wait for the load ended because its thread is waiting for this one. */
    private boolean isDeadlocked(Load load) {
        return !load.isDone() && !running.isTimedOut(load);
    }

    /** A load that ends without an answer has mostly found the value in the cache. */
    @Nullable
    Object lookAgain(Object key, Request request) {
        try {
            Object stored = store.read(key, request.touch(), request.maxAge(), request.leastVersion());
            return stored != null && values.isDecodable(stored) ? stored : null;
        } catch (StoreException leftToNextFetch) {
            return null;
        }
    }

    boolean isHeldByCaller(Object key) {
        return store.probe(key, Touch.NONE) == Store.KeyState.HELD_BY_CALLER;
    }
}
