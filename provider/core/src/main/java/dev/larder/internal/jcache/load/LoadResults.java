package dev.larder.internal.jcache.load;

import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a source's answers into stored forms, and brings the cache in line with them. */
public final class LoadResults<K, V> {
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Commit<K, V> commit;

    public LoadResults(Checks<K, V> checks, Values<K, V> values, Commit<K, V> commit) {
        this.checks = checks;
        this.values = values;
        this.commit = commit;
    }

    @SuppressWarnings("unchecked") // Only pages have other types than the cache's.
    void answer(Load load, @Nullable Object value) {
        if (value == null) {
            load.answer(null, 0, ExpiryRules.BY_POLICY);
        } else if (load.fetch.request.source().kind == Source.Kind.QUERY) {
            Object stored = values.freeze(value);
            load.answer(stored, values.estimate(load.key, stored), ExpiryRules.BY_POLICY);
        } else {
            checks.checkTypes(load.key, value);
            Object stored = values.freeze(value);
            load.answer(stored, values.weigh((K) load.key, (V) value, stored), ExpiryRules.BY_POLICY);
        }
    }

    /** Stores an answered load, unless that has happened or must not. */
    void store(Load load) {
        if (changesCache(load)) {
            try {
                commit.onKey(load.key, LoadResults::storeHeld, this, load, 0);
            } catch (RuntimeException failure) {
                throwUnlessTolerated(failure, load.fetch.request);
            }
        }
    }

    void storeAll(List<Load> answered, Request request) {
        List<Load> loads = answered.stream().filter(this::changesCache).toList();
        try {
            commit.onEach(loads.stream().map(load -> load.key).toList(), true, (slot, i) -> store(slot, loads.get(i)));
        } catch (RuntimeException failure) {
            throwUnlessTolerated(failure, request);
        }
    }

    private boolean changesCache(Load load) {
        return load.listed
                && !load.superseded
                && load.isGranted()
                && (load.value() != null || load.fetch.request.dropsMissing());
    }

    private static boolean storeHeld(Slot slot, Object key, LoadResults<?, ?> results, Load load, long unused) {
        results.store(slot, load);
        return true;
    }

    /** For a caller that holds the load's key. */
    public void store(Slot slot, Load load) {
        if (load.superseded || !load.isGranted() || !load.isAnswered()) {
            return;
        }
        try {
            Object stored = load.value();
            if (stored == null) {
                commit.drop(slot, load.version, Cause.LOAD);
            } else {
                commit.load(slot, load.key, stored, load.weight(), load.timeout(), load.version);
            }
        } catch (StoreException failure) {
            throwUnlessTolerated(checks.translate(failure), load.fetch.request);
        } finally {
            // Only now, because a waiter that finds a load superseded takes its value to be in the cache.
            RunningLoads.supersedeFrom(load);
        }
    }

    private static void throwUnlessTolerated(RuntimeException failure, Request request) {
        if (!request.toleratesFailureToStore(failure)) {
            throw failure;
        }
    }
}
