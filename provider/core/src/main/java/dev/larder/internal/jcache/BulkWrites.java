package dev.larder.internal.jcache;

import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Arguments;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes of many keys. With a writer they hold all their keys around one call of it, and then commit what it took;
 * without one they go a key at a time. A failing listener does not stop the other keys.
 */
final class BulkWrites<K, V> {
    /** {@code removeAll()} holds this many keys at a time. */
    private static final int BATCH = 4096;

    private final Commit<K, V> commit;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final RunningLoads loads;
    private final @Nullable CacheWriter<K, V> writer;

    /** Whether room has to be claimed for all keys first, so that a call that does not fit changes nothing. */
    private final boolean mayRefuse;

    /** One key's part in a bulk call; without a stored form the key is dropped. */
    private static final class Change<K, V> {
        final K key;
        final Cache.@Nullable Entry<K, V> entry;
        final @Nullable Object stored;
        final long weight;
        long life;

        Change(K key, Cache.@Nullable Entry<K, V> entry, @Nullable Object stored, long weight) {
            this.key = key;
            this.entry = entry;
            this.stored = stored;
            this.weight = weight;
        }
    }

    BulkWrites(Parts<K, V> parts, Commit<K, V> commit, boolean evicts) {
        this.commit = commit;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        store = parts.store;
        loads = parts.loads;
        writer = parts.writer;
        mayRefuse = !evicts;
    }

    /** With bypass the entries go to the writer alone, and their cached copies are dropped. */
    void putAll(@Nullable Map<? extends K, ? extends V> entries, boolean bypass) {
        guard.checkOpen();
        long start = statistics.start(statistics.putTime);
        List<Change<K, V>> changes =
                new ArrayList<>(Arguments.present(entries, "entries").size());
        try {
            Arguments.present(entries, "entries").forEach((key, value) -> {
                guard.checkEntry(key, value);
                Object stored = bypass ? null : values.freeze(value);
                // Copied to find out now, before any change, whether it can be.
                values.copyKey(key);
                long weight = stored == null ? 0 : commit.weigh(key, value, stored);
                changes.add(new Change<>(key, writer == null ? null : new PlainEntry<>(key, value), stored, weight));
            });
            apply(changes, bypass ? Commit.Cause.SOURCE : Commit.Cause.WRITE);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
        statistics.putTime.stop(start, changes.size());
    }

    void removeAll(List<K> keys) {
        long start = statistics.start(statistics.removeTime);
        List<Change<K, V>> changes = new ArrayList<>(keys.size());
        keys.forEach(key -> changes.add(new Change<>(key, null, null, 0)));
        try {
            apply(changes, Commit.Cause.WRITE);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
        statistics.removeTime.stop(start, changes.size());
    }

    void removeAll() {
        loads.overtakeAll();
        List<K> batch = new ArrayList<>();
        try {
            for (Iterator<Object> keys = store.keys(); keys.hasNext(); ) {
                Object key = keys.next();
                if (key instanceof PageKey || (writer != null && !store.contains(key))) {
                    // Not the writer's business: a page, or a lock on an absent key.
                    commit.onKey(
                            key,
                            slot -> (key instanceof PageKey || slot.value() == null)
                                    && commit.drop(slot, key, Commit.Cause.SOURCE));
                } else {
                    batch.add(values.copyKey(key));
                }
                if (batch.size() == BATCH) {
                    removeAll(batch);
                    batch.clear();
                }
            }
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
        removeAll(batch);
    }

    private void apply(List<Change<K, V>> changes, Commit.Cause cause) {
        if (changes.isEmpty()) {
            return;
        }
        FirstFailure failure = new FirstFailure();
        if (writer != null || mayRefuse) {
            applyTogether(lastOfEachKey(changes), cause, failure);
        } else {
            store.pipeline(() -> changes.forEach(change -> applyAlone(change, cause, failure)));
        }
        failure.throwIfAny();
    }

    /** A collection with its own idea of equality may name one key twice. */
    private List<Change<K, V>> lastOfEachKey(List<Change<K, V>> changes) {
        Map<K, Change<K, V>> byKey = new LinkedHashMap<>(2 * changes.size());
        changes.forEach(change -> byKey.put(change.key, change));
        return byKey.size() == changes.size() ? changes : List.copyOf(byKey.values());
    }

    private void applyAlone(Change<K, V> change, Commit.Cause cause, FirstFailure failure) {
        try (Slot slot = store.hold(change.key)) {
            guard.checkOpen();
            if (change.stored != null) {
                change.life = commit.lifeOf(slot, Commit.POLICY);
            }
            finish(slot, change, cause, failure);
        } finally {
            commit.awaitListeners(change.key);
        }
    }

    private void applyTogether(List<Change<K, V>> changes, Commit.Cause cause, FirstFailure failure) {
        List<Slot> slots =
                store.holdAll(changes.stream().map(change -> change.key).toList());
        try {
            guard.checkOpen();
            for (int i = 0; i < changes.size(); i++) {
                prepare(slots.get(i), changes.get(i));
            }
            Set<Object> refused = offerToWriter(changes, failure);
            store.pipeline(() -> {
                for (int i = 0; i < changes.size(); i++) {
                    try (Slot slot = slots.get(i)) {
                        if (!refused.contains(subjectOf(changes.get(i)))) {
                            finish(slot, changes.get(i), cause, failure);
                        }
                    }
                }
            });
        } finally {
            Slot.closeAll(slots);
            changes.forEach(change -> commit.awaitListeners(change.key));
        }
    }

    /** Returns what the writer did not deal with: after a failure, whatever it left in its collection. */
    @SuppressWarnings("unchecked") // For a write, the set holds this cache's entries.
    private Set<Object> offerToWriter(List<Change<K, V>> changes, FirstFailure failure) {
        if (writer == null) {
            return Set.of();
        }
        guard.checkOpen();
        Set<Object> pending = new LinkedHashSet<>();
        changes.forEach(change -> pending.add(subjectOf(change)));
        try {
            if (changes.get(0).entry != null) {
                writer.writeAll((Set<Cache.Entry<? extends K, ? extends V>>) (Set<?>) pending);
            } else {
                writer.deleteAll(pending);
            }
            return Set.of();
        } catch (Exception thrown) {
            failure.add(guard.writerFailed(thrown));
        } catch (Error error) {
            failure.add(error);
        }
        return pending;
    }

    private void prepare(Slot slot, Change<K, V> change) {
        if (change.stored == null) {
            slot.beforeUserCode();
        } else {
            change.life = commit.lifeOf(slot, Commit.POLICY);
            commit.reserve(slot, change.weight, change.life);
        }
    }

    private Object subjectOf(Change<K, V> change) {
        return change.entry != null ? change.entry : change.key;
    }

    private void finish(Slot slot, Change<K, V> change, Commit.Cause cause, FirstFailure failure) {
        try {
            if (change.stored == null) {
                commit.dropUnasked(slot, change.key, cause);
            } else {
                commit.store(slot, change.key, change.stored, change.weight, change.life, false, cause);
            }
        } catch (CacheEntryListenerException | Error thrown) {
            failure.add(thrown);
        }
    }
}
