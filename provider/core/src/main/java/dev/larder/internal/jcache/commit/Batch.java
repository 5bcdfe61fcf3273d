package dev.larder.internal.jcache.commit;

import dev.larder.CacheUnavailableException;
import dev.larder.internal.jcache.boundary.FirstFailure;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.support.StackHeadroom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * A write of many keys. With a writer, or where room may be refused, it holds all its keys, prepares every change, calls
 * the writer once and applies what that took. Otherwise it goes a key at a time. A key that fails does not stop the others.
 *
 * <p>A listener of one key may write another that the batch still holds. The batch then applies that key's change at
 * once and lends out its slot, and the key's events wait until its turn comes.
 */
public final class Batch<K, V> {
    private final Commit<K, V> commit;
    private final Map<Object, Held> byKey = new LinkedHashMap<>();
    private final FirstFailure failure = new FirstFailure();

    private final class Held {
        final Change<K, V> change;

        /** Null until the key is held, and from the start of its turn. */
        @Nullable
        Slot slot;

        /** Whether the slot belongs to an outer batch. */
        boolean borrowed;

        /** Whether the change has been applied, or must not be. */
        boolean done;

        Held(Change<K, V> change) {
            this.change = change;
        }

        void applyOnce(Slot held) {
            if (!done) {
                done = true;
                change.apply(commit, held);
            }
        }
    }

    private Batch(Commit<K, V> commit) {
        this.commit = commit;
    }

    /** Applies the changes. With {@code allOrNothing}, room is claimed for all of them first. */
    public static <K, V> void apply(Commit<K, V> commit, List<Change<K, V>> changes, boolean allOrNothing) {
        if (changes.isEmpty()) {
            return;
        }
        try {
            if (commit.writer != null || allOrNothing) {
                new Batch<>(commit).applyTogether(changes);
            } else {
                commit.onEach(keysOf(changes), (slot, index) -> {
                    changes.get(index).askPolicy(commit, slot);
                    changes.get(index).apply(commit, slot);
                });
            }
        } catch (CacheUnavailableException outage) {
            changes.forEach(change -> commit.failedInOutage(change.key));
            throw outage;
        }
    }

    private static <K, V> List<K> keysOf(List<Change<K, V>> changes) {
        List<K> keys = new ArrayList<>(changes.size());
        changes.forEach(change -> keys.add(change.key));
        return keys;
    }

    private void applyTogether(List<Change<K, V>> changes) {
        StackHeadroom.ensure();
        // A collection with its own idea of equality may name one key twice.
        changes.forEach(change -> byKey.put(change.key, new Held(change)));
        try {
            holdAndPrepare();
            offerToWriter();
            if (commit.events.any()) {
                commit.batches.open(this);
            }
        } catch (RuntimeException | Error thrown) {
            failure.add(thrown);
            byKey.values().forEach(held -> held.done = true);
        } finally {
            for (Held held : byKey.values()) {
                finish(held);
            }
            commit.batches.close(this);
        }
        byKey.keySet().forEach(commit.outcomes::awaitListeners);
        commit.checks.run(failure::throwIfAny);
    }

    private void holdAndPrepare() {
        List<Held> wanted = new ArrayList<>(byKey.size());
        for (Held held : byKey.values()) {
            held.slot = commit.batches.borrow(held.change.key);
            held.borrowed = held.slot != null;
            if (!held.borrowed) {
                wanted.add(held);
            }
        }
        List<Slot> slots = commit.store.holdAll(
                wanted.stream().map(held -> held.change.key).toList());
        for (int i = 0; i < slots.size(); i++) {
            wanted.get(i).slot = slots.get(i);
        }
        commit.checks.checkOpen();
        for (Held held : byKey.values()) {
            Slot slot = Objects.requireNonNull(held.slot);
            held.change.askPolicy(commit, slot);
            held.change.prepare(commit, slot);
        }
    }

    /** After a failure, whatever the writer left in its collection is not applied. */
    @SuppressWarnings("unchecked") // For a write, the set holds this cache's entries.
    private void offerToWriter() {
        CacheWriter<K, V> writer = commit.writer;
        if (writer == null) {
            return;
        }
        commit.checks.checkOpen();
        Set<Object> pending = new LinkedHashSet<>();
        byKey.values().forEach(held -> pending.add(held.change.forWriter));
        try {
            if (byKey.values().iterator().next().change.isRemoval()) {
                writer.deleteAll(pending);
            } else {
                writer.writeAll((Set<Cache.Entry<? extends K, ? extends V>>) (Set<?>) pending);
            }
        } catch (Exception | Error thrown) {
            failure.add(thrown instanceof Exception exception ? commit.checks.writerFailed(exception) : thrown);
            byKey.values().forEach(held -> held.done = pending.contains(held.change.forWriter));
        }
    }

    /** Applies the key's change, delivers its events and releases it. It throws nothing, so every key gets its turn. */
    private void finish(Held held) {
        Slot slot = held.slot;
        held.slot = null;
        if (slot == null) {
            return;
        }
        try {
            try {
                if (held.done) {
                    // The source may have changed, though the cache has not.
                    commit.report(held.change.key, null, Cause.WRITE);
                }
                held.applyOnce(slot);
            } finally {
                if (!held.borrowed) {
                    release(held.change.key, slot);
                }
            }
        } catch (RuntimeException | Error thrown) {
            failure.add(thrown);
        }
    }

    private void release(Object key, Slot slot) {
        try {
            commit.events.resume(key);
        } finally {
            commit.store.release(slot);
        }
    }

    /** The slot of a key whose turn has not come, with its change applied; else null. */
    @Nullable
    Slot lend(Object key) {
        Held held = byKey.get(key);
        Slot slot = held == null ? null : held.slot;
        if (held != null && slot != null) {
            commit.events.postpone(held.change.key);
            held.applyOnce(slot);
        }
        return slot;
    }
}
