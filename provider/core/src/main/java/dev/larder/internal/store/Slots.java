package dev.larder.internal.store;

import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The half of a {@link Store} that changes entries: hold a key, look at it, change it, release it.
 *
 * <p>From the first look ({@link #get}, {@link #version}, {@link #lease} or {@link #prepare}) until the release, the
 * entry neither expires nor is changed by anyone else. A change without a look is atomic by itself, so a remote store can
 * make it in one round trip.
 *
 * <p>The store reports each {@link #set}, {@link #remove} and {@link #keep} to its {@link StoreObserver}, and passes on
 * what that throws. Unless its cause is {@link Cause#LOAD}, each also outdates the key's {@link Ticket}s on every node.
 *
 * <p>Changes to the keys of one {@link #holdAll} or {@link #holdEach} may be sent together while nobody listens. They
 * are then applied and reported, and their failures thrown, by the time the last of the keys is released.
 */
public abstract class Slots {
    /** The token of no lease. */
    public static final long NO_LEASE = 0;

    /** The weight that {@link #prepare} takes for a change that stores nothing. */
    public static final long NO_VALUE = -1;

    /**
     * Takes a key, present or not. This waits for an earlier holder of that key alone.
     *
     * @throws StoreException if the wait could never end, or was interrupted
     */
    public abstract Slot hold(Object key);

    /** As {@link #hold}, if neither that nor changing the entry would wait for another thread or for I/O; else null. */
    public @Nullable Slot tryHold(Object key) {
        return null;
    }

    /** Takes distinct keys together, without deadlock, and gives their slots in the same order. */
    public abstract List<Slot> holdAll(List<?> keys);

    /**
     * Gives each key's slot, with the key's index, to an action that releases it. The keys come in any order, and the
     * store never waits for one while it holds another.
     */
    public void holdEach(List<?> keys, ObjIntConsumer<Slot> action) {
        for (int i = 0; i < keys.size(); i++) {
            action.accept(hold(keys.get(i)), i);
        }
    }

    /** The live value in stored form, or null. */
    public abstract @Nullable Object get(Slot slot);

    /** The version of the live value. */
    public abstract long version(Slot slot);

    /** The token of the running lease, or {@link #NO_LEASE}. */
    public abstract long lease(Slot slot);

    /**
     * Gets ready for a change that must not be refused later, and claims room for it until the release.
     *
     * @param weight of the value to be set, or {@link #NO_VALUE}
     * @param changesSource whether a writer is about to run. Should the change then fail, or this process die, the old
     *     value is never served again. A release without a change keeps that value, and outdates the key's tickets.
     * @return the ticket for {@link #set}, by which the value's age counts from now
     * @throws StoreException if the store is full
     */
    public abstract long prepare(Slot slot, long weight, boolean changesSource);

    /**
     * Stores a value with a new version, and ends any lease. A {@link Cause#LOAD} must neither break a lock nor undo a
     * write: if the key has a lease or the ticket is outdated, the value is reported as {@link Cause#SUPERSEDED} instead.
     *
     * @param ttl nanoseconds, zero to expire at once, or {@link Lifetimes#FOREVER}. {@link Lifetimes#UNCHANGED} keeps the
     *     live value's deadline; if that is the entry's own or has passed under a lease, {@link Lifetimes#onCreation} applies.
     * @param ownTimeout whether accesses renew the entry by this ttl instead of by {@link Lifetimes#onAccess}
     * @param ticket from {@link #prepare} or {@link Store#beginLoads}, or {@link Ticket#NONE} to count the age from now
     * @throws StoreException if the store is full
     */
    public abstract void set(
            Slot slot, Object value, long weight, long ttl, boolean ownTimeout, long ticket, Cause cause);

    /**
     * Drops the value, if there is one, and ends any lease. A {@link Cause#LOAD} does nothing where {@link #set} would
     * refuse it.
     *
     * @return whether a value was dropped; false for a change that is only sent later
     */
    public abstract boolean remove(Slot slot, long ticket, Cause cause);

    /**
     * Leaves the value, or its absence, as it is.
     *
     * @param cause {@link Cause#WRITE} for an attempt to write or lock, or null for a read, which is not reported and
     *     outdates nothing
     */
    public abstract void keep(Slot slot, Touch touch, @Nullable Cause cause);

    /** Gives the live value a timeout of its own from now, and keeps its version and age. This is a use. */
    public abstract void setTimeout(Slot slot, long ttl);

    /**
     * Starts a lease on a key that has none, and returns its token. A length of zero ends the running lease instead, and
     * a value past its deadline then expires. Either is a use.
     */
    public abstract long setLease(Slot slot, long length);

    /** Releases the key, whatever this throws. Call it exactly once for each slot. */
    public abstract void release(Slot slot);
}
