package dev.larder.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key, held by one thread for one operation. It must be closed.
 *
 * <p>From the first question ({@link #value}, {@link #version}, {@link #lease}, {@link #acceptsLoad} or
 * {@link #reserve}) until it is closed, no one else changes the key. A remote store may put off taking the key until
 * then, so that a change that asks nothing costs one round trip.
 */
public abstract class Slot implements AutoCloseable {
    /** The token of no lease. */
    public static final long NO_LEASE = 0;

    /** The live value in stored form, or null. */
    public abstract @Nullable Object value();

    /** The version of the live value. */
    public abstract long version();

    /** Takes the key now, and notes that users' code runs next, so any time may pass before the next call. */
    public abstract void beforeUserCode();

    /**
     * Makes sure that a {@link #set} of this weight will find room, until the slot is closed. The age and version of
     * that write count from now. {@code set} makes the same check itself if this was not called.
     *
     * @throws StoreException if the store is full
     */
    public abstract void reserve(long weight);

    /**
     * Whether nothing that only the store can know of has overtaken the load. If so, the next {@link #set} is that
     * load's: its age counts from the load's start.
     *
     * @param ticket from {@link Store#beginLoad}
     */
    public abstract boolean acceptsLoad(long ticket);

    /**
     * Stores a value with a new version, and ends any lease.
     *
     * @param life above zero, {@link Lifetimes#FOREVER}, or {@link Lifetimes#UNCHANGED} for a present key; zero makes
     *     the entry expire at once
     * @param ownTimeout whether accesses renew the entry by this life instead of by {@link Lifetimes#onAccess}
     * @throws StoreException if the store is full
     */
    public abstract void set(Object value, long weight, long life, boolean ownTimeout);

    /** Drops the value and ends any lease; true if there was a live value. */
    public abstract boolean remove();

    /** As {@link #remove()}. In a pipeline, the action for a live value may run later, on this thread. */
    public void remove(Runnable ifPresent) {
        if (remove()) {
            ifPresent.run();
        }
    }

    /** Counts as a read of the live value: a use for eviction and an access for {@link Lifetimes}. */
    public abstract void access();

    /** Counts as a use of the live value for eviction alone. */
    public abstract void use();

    /** Gives the live value a timeout of its own from now, and keeps its version and age. */
    public abstract void retime(long life);

    /** Whether a write cannot keep the live value's deadline: it is the entry's own, or has passed under a lease. */
    public abstract boolean needsNewLife();

    /** The token of the running lease, or {@link #NO_LEASE}. */
    public abstract long lease();

    /** Starts a lease on a key that has none, and returns its token. */
    public abstract long beginLease(long length);

    /** Ends the lease. A value past its deadline expires. */
    public abstract void endLease();

    /** Releases the key. Closing twice is harmless. */
    @Override
    public abstract void close();

    /** Closes every slot that there is, even if closing one fails. */
    public static void closeAll(List<? extends @Nullable Slot> slots) {
        RuntimeException failure = null;
        for (Slot slot : slots) {
            try {
                if (slot != null) {
                    slot.close();
                }
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
