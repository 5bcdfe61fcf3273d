package dev.larder.internal.jcache.load;

import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a source's answers into stored forms, and brings the cache in line with them. */
public final class LoadResults<K, V> {
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Commit<K, V> commit;
    private final ExpiryRules expiry;
    final @Nullable NotFoundMarks marks;

    public LoadResults(
            Checks<K, V> checks,
            Values<K, V> values,
            Commit<K, V> commit,
            ExpiryRules expiry,
            @Nullable NotFoundMarks marks) {
        this.expiry = expiry;
        this.marks = marks;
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
            load.answer(
                    stored,
                    values.weigh((K) load.key, (V) value, stored),
                    expiry.timeoutOf(load.key, value, ExpiryRules.BY_POLICY));
        }
    }

    /** Stores an answered load, unless that has happened or must not. */
    void store(Load load) {
        try {
            storeMarks(load.mark == null ? List.of() : List.of(load));
            if (changesCache(load)) {
                commit.onKey(load.key, LoadResults::storeHeld, this, load, 0);
            }
        } catch (RuntimeException failure) {
            throwUnlessTolerated(failure, load.fetch.request);
        }
    }

    /** As {@link #store(Load)} if that is sure not to wait for anything; otherwise this does nothing and gives false. */
    boolean storeAtOnce(Load load) {
        return !needsMark(load)
                && !commit.accountsForValues()
                && (!changesCache(load)
                        || commit.onKeyAtOnce(load.key, slot -> storeHeld(slot, load.key, this, load, 0)) != null);
    }

    private static boolean needsMark(Load load) {
        return load.mark != null
                && load.mark.isGranted()
                && load.isAnswered()
                && load.value() == null
                && !load.superseded;
    }

    /** Before the items, because a load counts as superseded once it has changed its item. */
    private void storeMarks(List<Load> answered) {
        if (marks == null || answered.isEmpty()) {
            return;
        }
        List<Load> loads = answered.stream().filter(LoadResults::needsMark).toList();
        List<Object> keys = loads.stream()
                .map(load -> Objects.requireNonNull(load.mark).key)
                .toList();
        long timeout = marks.timeout;
        Object mark = marks.markBy(answered.get(0).fetch.request.source());
        commit.onEach(keys, (slot, i) -> {
            Load load = loads.get(i);
            if (!load.superseded) {
                Object key = keys.get(i);
                commit.load(
                        slot,
                        key,
                        mark,
                        values.estimate(key, mark),
                        timeout,
                        Objects.requireNonNull(load.mark).version);
            }
        });
    }

    /** The value of an unlisted load is its caller's, who may go on to store it. */
    void accountFor(Load load) {
        if (load.listed) {
            accountForUnstored(load);
        }
    }

    /** Tells a removal listener of an ended load's value, if the store has never seen it. */
    void accountForUnstored(Load load) {
        Object stored = load.value();
        if (commit.accountsForValues() && load.isAnswered() && stored != null && load.claim()) {
            commit.keptOut(load.key, stored);
        }
    }

    void storeAll(List<Load> answered, Request request) {
        try {
            storeMarks(answered);
            List<Load> loads = answered.stream().filter(this::changesCache).toList();
            commit.onEach(loads.stream().map(load -> load.key).toList(), (slot, i) -> store(slot, loads.get(i)));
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

    /** Stores the load of a processor, which holds its key. */
    public void storeForProcessor(Slot slot, Load load) {
        try {
            storeMarks(List.of(load));
        } catch (RuntimeException failure) {
            throwUnlessTolerated(failure, load.fetch.request);
        }
        store(slot, load);
    }

    private void store(Slot slot, Load load) {
        if (load.superseded
                || !load.isGranted()
                || !load.isAnswered()
                || (commit.accountsForValues() && !load.claim())) {
            return;
        }
        Object stored = load.value();
        try {
            if (stored == null) {
                commit.drop(slot, load.version, Cause.LOAD);
            } else {
                commit.load(slot, load.key, stored, load.weight(), load.timeout(), load.version);
            }
        } catch (StoreException failure) {
            if (stored != null && failure.isFull()) {
                commit.keptOut(load.key, stored);
            }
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
