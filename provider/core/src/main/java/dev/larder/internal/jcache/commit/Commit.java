package dev.larder.internal.jcache.commit;

import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.FirstFailure;
import dev.larder.internal.jcache.boundary.PlainEntry;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.event.Events;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.StackHeadroom;
import java.util.List;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * The one path by which an entry is changed: hold the key, let the operation decide, call the writer, apply the change,
 * release the key. The store reports what happened, and statistics, events and running loads follow from that report.
 *
 * <p>Invariant: everything that can refuse a write (copying, weighing, the policy, the room) comes before the writer, so
 * the cache and the source agree whatever fails.
 */
public final class Commit<K, V> {
    /**
     * What an operation does with a held key. It is handed its operands, so that it need capture none and a call
     * allocates nothing.
     */
    @FunctionalInterface
    public interface Decision<K, A, B, R extends @Nullable Object> {
        R decide(Slot slot, K key, A first, B second, long number);
    }

    final Checks<K, V> checks;
    final Store store;
    final Events<K, V> events;
    final @Nullable CacheWriter<K, V> writer;
    final OpenBatches batches = new OpenBatches();
    final StoreObserver outcomes;
    private final Values<K, V> values;
    private final ExpiryRules expiry;

    public Commit(
            Checks<K, V> checks,
            Store store,
            StoreObserver outcomes,
            Values<K, V> values,
            ExpiryRules expiry,
            Events<K, V> events,
            @Nullable CacheWriter<K, V> writer) {
        this.checks = checks;
        this.store = store;
        this.outcomes = outcomes;
        this.values = values;
        this.expiry = expiry;
        this.events = events;
        this.writer = writer;
    }

    /** Holds the key while the decision is made and applied. */
    public <Q, A, B, R extends @Nullable Object> R onKey(
            Q key, Decision<Q, A, B, R> decision, A first, B second, long number) {
        StackHeadroom.ensure();
        try {
            Slot lent = batches.borrow(key);
            return lent != null
                    ? decision.decide(lent, key, first, second, number)
                    : onSlot(store.hold(key), key, decision, first, second, number);
        } catch (StoreException failure) {
            throw checks.translate(failure);
        } finally {
            outcomes.awaitListeners(key);
        }
    }

    /** As {@link #onKey(Object, Decision, Object, Object, long)}, for an operation that can afford a closure. */
    public <R extends @Nullable Object> R onKey(Object key, Function<Slot, R> decision) {
        return this.<Object, Function<Slot, R>, Object, R>onKey(key, Commit::call, decision, key, 0);
    }

    /** As {@link #onKey(Object, Function)} if that is sure not to wait for anything; otherwise this gives null. */
    public <R> @Nullable R onKeyAtOnce(Object key, Function<Slot, R> decision) {
        StackHeadroom.ensure();
        try {
            Slot slot = writer != null || events.any() || outcomes.hearsClears() ? null : store.tryHold(key);
            return slot == null
                    ? null
                    : this.<Object, Function<Slot, R>, Object, R>onSlot(slot, key, Commit::call, decision, key, 0);
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    /**
     * Applies a decision to each key in turn, and then throws the first failure. A key that this thread holds already
     * must not be among them.
     */
    public void onEach(List<?> keys, ObjIntConsumer<Slot> decision) {
        StackHeadroom.ensure();
        FirstFailure failure = new FirstFailure();
        Decision<Object, Object, Object, Boolean> indexed = (slot, key, first, second, index) -> {
            decision.accept(slot, (int) index);
            return true;
        };
        try {
            store.holdEach(keys, (slot, index) -> {
                Object key = keys.get(index);
                try {
                    onSlot(slot, key, indexed, key, key, index);
                } catch (RuntimeException | Error thrown) {
                    failure.add(thrown);
                }
                outcomes.awaitListeners(key);
            });
            failure.throwIfAny();
        } catch (StoreException thrown) {
            throw checks.translate(thrown);
        }
    }

    private static <R extends @Nullable Object> R call(
            Slot slot, Object key, Function<Slot, R> decision, Object unused, long number) {
        return decision.apply(slot);
    }

    private <Q, A, B, R extends @Nullable Object> R onSlot(
            Slot slot, Q key, Decision<Q, A, B, R> decision, A first, B second, long number) {
        try {
            // Closing empties the store, and an operation must not act on that emptiness.
            checks.checkOpen();
            return decision.decide(slot, key, first, second, number);
        } catch (RuntimeException | Error failure) {
            // The source may have changed, though the cache has not.
            report(key, null, Cause.WRITE);
            throw failure;
        } finally {
            store.release(slot);
        }
    }

    /** Reports an attempt that changed no entry, or a value that never became one. */
    public void report(Object key, @Nullable Object value, Cause cause) {
        outcomes.changed(key, value, null, StoreObserver.UNWEIGHED, cause);
    }

    /** Whether someone must hear of every value that leaves, and so of a loaded one that is kept out. */
    public boolean accountsForValues() {
        return outcomes.hearsClears();
    }

    /** Reports a loaded value that was never offered to the store. */
    public void keptOut(Object key, Object stored) {
        Object current = store.read(key, Touch.NONE, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
        outcomes.changed(key, stored, current, StoreObserver.UNWEIGHED, Cause.SUPERSEDED);
    }

    /** A put or remove of the key failed for want of a server, so the value there is out of date. */
    public void failedInOutage(Object key) {
        store.dropLater(key);
        report(key, null, Cause.WRITE);
    }

    /** A user's write of one key. */
    public void set(Slot slot, K key, V value, long givenTimeout) {
        long timeout = expiry.timeoutOf(key, value, givenTimeout);
        Object stored = values.freeze(value);
        long weight = values.weigh(key, value, stored);
        long ttl = ttl(slot, timeout);
        long ticket = Ticket.NONE;
        if (writer != null) {
            ticket = prepare(slot, weight, ttl);
            write(writer, key, value);
        }
        store(slot, key, stored, weight, ttl, timeout, ticket, Cause.WRITE);
    }

    /** A user's removal of one key; true if there was a value. */
    public boolean remove(Slot slot, K key) {
        if (writer != null) {
            prepare(slot, Slots.NO_VALUE, Lifetimes.UNCHANGED);
            checks.checkOpen();
            try {
                writer.delete(key);
            } catch (Exception failure) {
                throw checks.writerFailed(failure);
            }
        }
        return drop(slot, Ticket.NONE, Cause.WRITE);
    }

    /** A write that goes to the writer, and only drops the cached copy. */
    public void bypass(Slot slot, K key, V value) {
        if (writer != null) {
            prepare(slot, Slots.NO_VALUE, Lifetimes.UNCHANGED);
            write(writer, key, value);
        }
        drop(slot, Ticket.NONE, Cause.INVALIDATION);
    }

    /** Stores what a source gave, unless the store finds the ticket outdated. */
    public void load(Slot slot, Object key, Object stored, long weight, long timeout, long ticket) {
        store(slot, key, stored, weight, ttl(slot, timeout), timeout, ticket, Cause.LOAD);
    }

    /** Drops a value without the writer. */
    public boolean drop(Slot slot, long ticket, Cause cause) {
        lookForListeners(slot);
        return store.remove(slot, ticket, cause);
    }

    private void write(CacheWriter<K, V> target, K key, V value) {
        checks.checkOpen();
        try {
            target.write(new PlainEntry<>(key, value));
        } catch (Exception failure) {
            throw checks.writerFailed(failure);
        }
    }

    // The steps from here on are also for a Batch, which calls the writer once for many keys.

    long ttl(Slot slot, long timeout) {
        return timeout == ExpiryRules.BY_POLICY ? expiry.onWrite(store, slot) : timeout;
    }

    long prepare(Slot slot, long weight, long ttl) {
        return store.prepare(slot, expiresOnCreation(slot, ttl) ? Slots.NO_VALUE : weight, writer != null);
    }

    void store(Slot slot, Object key, Object stored, long weight, long ttl, long timeout, long ticket, Cause cause) {
        if (expiresOnCreation(slot, ttl)) {
            store.remove(slot, ticket, cause);
            report(values.copyKey(key), stored, Cause.EXPIRY_ON_CREATION);
        } else {
            try {
                lookForListeners(slot);
                store.set(slot, stored, weight, ttl, timeout != ExpiryRules.BY_POLICY, ticket, cause);
            } catch (Error failure) {
                if (writer != null && cause == Cause.WRITE && store.get(slot) != stored) {
                    // The source has the new value, so the old one must not stay.
                    drop(slot, Ticket.NONE, Cause.INVALIDATION);
                }
                throw failure;
            }
        }
    }

    private boolean expiresOnCreation(Slot slot, long ttl) {
        return ttl == 0 && store.get(slot) == null;
    }

    /** An event needs the old value, which a change without a look does not report. */
    private void lookForListeners(Slot slot) {
        if (events.any()) {
            store.get(slot);
        }
    }
}
