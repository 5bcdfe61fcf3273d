package dev.larder.internal.jcache;

import dev.larder.internal.jcache.Loading.Purpose;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoader;
import org.jspecify.annotations.Nullable;

/** Loads of many keys: one call of the loader, and for each key the rules of {@link Loading}. */
final class BulkLoading<K, V> {
    private record Request<K>(K key, Load load) {
        void handOver(BiConsumer<K, Object> found) {
            Object stored = load.stored();
            if (stored != null) {
                found.accept(key, stored);
            }
        }
    }

    private final Loading<K, V> loading;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Events<K, V> events;
    private final Store store;
    private final RunningLoads loads;

    BulkLoading(Parts<K, V> parts, Loading<K, V> loading) {
        this.loading = loading;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        events = parts.events;
        store = parts.store;
        loads = parts.loads;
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
                    Load mine = loading.newLoad(key);
                    Load load = loading.startOrJoin(mine, freshness);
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
                if (loading.share(request.load(), freshness, purpose)) {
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
        // Filling the cache is no use of the entries that are there already.
        @Nullable
        Object[] cached = purpose == Purpose.READ
                ? store.readAll(keys, freshness.maxAge(), freshness.leastVersion())
                : freshness.isBounded() ? new Object[keys.size()] : store.peekAll(keys);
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
            loading.answer(request.load(), loaded.get(request.key()));
            request.load().publish();
            request.handOver(found);
        }
        if (!events.any()) {
            keepTogether(needed, purpose);
        }
        FirstFailure failure = new FirstFailure();
        store.pipeline(() -> {
            for (Request<K> request : needed) {
                try {
                    if (!store.isHeldByCaller(request.key())) {
                        loading.settle(request.load(), freshness, purpose);
                    }
                } catch (CacheEntryListenerException thrown) {
                    failure.add(thrown);
                }
            }
        });
        failure.throwIfAny();
    }

    /** Stores the values whose keys the store can take together. No listener may run then, since it could want one. */
    private void keepTogether(List<Request<K>> answered, Purpose purpose) {
        if (!store.holdsFasterTogether()) {
            return;
        }
        List<Load> wanted = answered.stream()
                .map(Request::load)
                .filter(load -> !load.spent && load.stored() != null && !store.isHeldByCaller(load.key))
                .toList();
        List<? extends @Nullable Slot> slots =
                store.holdFree(wanted.stream().map(load -> load.key).toList());
        List<Load> settled = new ArrayList<>();
        try {
            guard.checkOpen();
            store.pipeline(() -> {
                for (int i = 0; i < wanted.size(); i++) {
                    Load load = wanted.get(i);
                    try (Slot slot = slots.get(i)) {
                        if (slot != null && !load.spent) {
                            Object stored = Objects.requireNonNull(load.stored());
                            settled.add(load);
                            loading.keep(slot, load.key, stored, load.weight(), load.ticket, purpose);
                        }
                    }
                }
            });
        } finally {
            Slot.closeAll(slots);
            // Only now, because a waiter that finds a load spent takes its value to be in the cache.
            settled.forEach(RunningLoads::spendFrom);
        }
    }

    Map<K, V> askAll(CacheLoader<K, V> loader, Set<K> keys) {
        Map<K, V> loaded = loading.ask(statistics.items, keys.size(), () -> loader.loadAll(keys));
        return loaded == null ? Map.of() : loaded;
    }
}
