package dev.larder.internal.jcache;

import dev.larder.Weigher;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import javax.cache.event.EventType;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * The one path by which a decision takes effect: writer, deadline, store, running loads, statistics, events.
 *
 * <p>Invariant: the key is held throughout, and everything that can refuse a write (copying, weighing, the policy, the
 * room) comes before the writer, so the cache and the writer agree whatever fails.
 */
final class Commit<K, V> {
    /** The timeout of a write that follows the cache's policy. */
    static final long POLICY = 0;

    /** Why a value is stored or dropped. Only users' writes count as puts and removals. */
    enum Cause {
        WRITE,
        SOURCE
    }

    /** What an operation does with a held key. */
    @FunctionalInterface
    interface Decision<R extends @Nullable Object> {
        R decide(Slot slot);
    }

    private final Guard<K, V> guard;
    private final Store store;
    private final Values<K, V> values;
    private final ExpiryRules expiry;
    private final Statistics statistics;
    private final Events<K, V> events;
    private final RunningLoads loads;
    private final @Nullable CacheWriter<K, V> writer;
    private final @Nullable Weigher<K, V> weigher;
    private final boolean weighs;
    private final Runnable countRemoval;

    Commit(Parts<K, V> parts) {
        guard = parts.guard;
        store = parts.store;
        values = parts.values;
        expiry = parts.expiry;
        statistics = parts.statistics;
        events = parts.events;
        loads = parts.loads;
        writer = parts.writer;
        weigher = parts.weigher;
        weighs = parts.weighs;
        countRemoval = statistics::removed;
    }

    /** Holds the key while the decision is made and committed. */
    <R extends @Nullable Object> R onKey(Object key, Decision<R> decision) {
        try (Slot slot = store.hold(key)) {
            // Closing empties the store, and an operation must not act on that emptiness.
            guard.checkOpen();
            return decision.decide(slot);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        } finally {
            awaitListeners(key);
        }
    }

    void awaitListeners(Object key) {
        events.awaitRoom(key);
    }

    /** A user's write of one key. */
    void set(Slot slot, K key, V value, long timeout) {
        Object stored = values.freeze(value);
        long weight = weigh(key, value, stored);
        if (weigher != null) {
            slot.beforeUserCode();
        }
        long life = lifeOf(slot, timeout);
        if (writer != null) {
            reserve(slot, weight, life);
            write(writer, key, value);
        }
        store(slot, key, stored, weight, life, timeout != POLICY, Cause.WRITE);
    }

    /** A user's removal of one key; true if there was a value. */
    boolean remove(Slot slot, K key) {
        if (writer != null) {
            slot.beforeUserCode();
            guard.checkOpen();
            try {
                writer.delete(key);
            } catch (Exception failure) {
                throw guard.writerFailed(failure);
            }
        }
        return drop(slot, key, Cause.WRITE);
    }

    /** A write that goes to the writer, and only drops the cached copy. */
    void bypass(Slot slot, K key, V value) {
        if (writer != null) {
            slot.beforeUserCode();
            write(writer, key, value);
        }
        drop(slot, key, Cause.SOURCE);
    }

    /** A read must neither break a lock nor change what it guards. */
    static boolean admitsLoad(Slot slot, long ticket) {
        return slot.lease() == Slot.NO_LEASE && slot.acceptsLoad(ticket);
    }

    /** Stores what a source gave. Which other loads that outdates is for the caller to say. */
    void load(Slot slot, Object key, Object stored, long weight, long ticket) {
        if (admitsLoad(slot, ticket)) {
            store(slot, key, stored, weight, lifeOf(slot, POLICY), false, Cause.SOURCE);
        }
    }

    private void write(CacheWriter<K, V> target, K key, V value) {
        guard.checkOpen();
        try {
            target.write(new PlainEntry<>(key, value));
        } catch (Exception failure) {
            throw guard.writerFailed(failure);
        }
    }

    // The steps from here on are also for bulk calls, which call the writer once for many keys.

    long weigh(K key, V value, Object stored) {
        if (!weighs || weigher == null) {
            return estimate(key, stored);
        }
        long bytes = weigher.bytes(key, value);
        if (bytes < 0) {
            throw new IllegalArgumentException(
                    guard.about("has a weigher that gave " + bytes + " bytes. It must give zero or more."));
        }
        return bytes;
    }

    long estimate(Object key, Object stored) {
        return weighs ? Sizes.ofEntry(key, stored) : 0;
    }

    long lifeOf(Slot slot, long timeout) {
        return timeout == POLICY ? expiry.onWrite(slot) : timeout;
    }

    void reserve(Slot slot, long weight, long life) {
        if (!isStillborn(slot, life)) {
            slot.reserve(weight);
        }
        slot.beforeUserCode();
    }

    private static boolean isStillborn(Slot slot, long life) {
        return life == 0 && slot.value() == null;
    }

    void store(Slot slot, Object key, Object stored, long weight, long life, boolean ownTimeout, Cause cause) {
        if (isStillborn(slot, life)) {
            drop(slot, key, cause);
            return;
        }
        boolean heard = isHeard(key);
        Object old = heard ? slot.value() : null;
        slot.set(stored, weight, life, ownTimeout);
        if (cause == Cause.WRITE) {
            loads.overtake(key);
            statistics.put();
        }
        if (heard) {
            events.publish(old == null ? EventType.CREATED : EventType.UPDATED, key, stored, old);
        }
    }

    /** Drops a value without the writer; true if there was one. */
    boolean drop(Slot slot, Object key, Cause cause) {
        Object old = heardValue(slot, key);
        boolean removed = slot.remove();
        if (removed) {
            counterOfRemovals(cause).run();
        }
        dropped(key, old);
        return removed;
    }

    /** As {@link #drop}, for a caller that needs no answer and so need not wait for a remote store's. */
    void dropUnasked(Slot slot, Object key, Cause cause) {
        Object old = heardValue(slot, key);
        slot.remove(counterOfRemovals(cause));
        dropped(key, old);
    }

    private Runnable counterOfRemovals(Cause cause) {
        return cause == Cause.WRITE ? countRemoval : () -> {};
    }

    private @Nullable Object heardValue(Slot slot, Object key) {
        return isHeard(key) ? slot.value() : null;
    }

    private void dropped(Object key, @Nullable Object old) {
        loads.overtake(key);
        if (old != null) {
            events.publish(EventType.REMOVED, key, old, old);
        }
    }

    private boolean isHeard(Object key) {
        return events.any() && !(key instanceof PageKey);
    }
}
