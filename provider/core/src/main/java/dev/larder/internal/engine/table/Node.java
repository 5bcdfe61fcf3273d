package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Handles;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.WaitException;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.StoreException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * An entry, its place in a hash chain and its key's lock, in 48 bytes. A deadline and a weight take 8 more each,
 * in subclasses.
 *
 * <p>Invariant: only the holder changes the value and the stamp, and a node without a value stays in the table only
 * while it is held or leased. Readers take no lock. They read the deadline before the value, and {@link #write} sets
 * them in the other order, so an old value is never judged by a new deadline.
 *
 * <p>The holder reads what only it changes without order, through the methods whose names begin with {@code held}. On Arm
 * an ordered read waits for every ordered write before it, which costs as much as an atomic instruction.
 */
public class Node extends NodeHead {
    public static final long NO_DEADLINE = Long.MAX_VALUE;

    /** The deadline of a value whose expiry has been decided, which no read can renew. */
    public static final long EXPIRED = -1;

    /** As {@link #EXPIRED}, for a value that no longer counts and waits only for its expiry to be reported. */
    public static final long UNREPORTED = -2;

    /** The stamp while value and stamp disagree. */
    public static final long BEING_WRITTEN = -1;

    /** The engine itself, for a moment and without callbacks. */
    public static final int ENGINE = 1;

    /** The last holder of a node that has left the table. */
    private static final int GONE = 2;

    /** The holder has found the entry live, so it does not expire before the release. */
    public static final int JUDGED_LIVE = 1 << 27;

    /** The holder has changed the store's size, so the bounds have to be checked after the release. */
    public static final int RESIZED = 1 << 28;

    public static final int LEASED = 1 << 29;
    public static final int OWN_TIMEOUT = 1 << 30;
    private static final int AWAITED = 1 << 31;
    private static final int HOLDER = Waits.TOKEN_BITS;
    private static final int SPINS = 128;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", int.class);
    private static final VarHandle STAMP = Handles.field(MethodHandles.lookup(), "stamp", long.class);

    /** The version, which also tells the time of the write; see {@link WriteStamps}. */
    public volatile long stamp;

    /**
     * The holder's token and the flags. The holder changes it without an atomic step, which on rare occasions erases a
     * waiter's flag; that waiter then looks again by itself.
     */
    private volatile int state;

    /** A node without a value, held by its creator. */
    Node(int hash, Object key, int state, long stamp) {
        super(hash, key);
        // Linking the node publishes it, so these stores need no order.
        STATE.set(this, state);
        STAMP.set(this, stamp);
    }

    static Node create(int hash, Object key, int state, long stamp, boolean timed, boolean weighed) {
        if (timed) {
            return weighed ? new TimedNode.Weighed(hash, key, state, stamp) : new TimedNode(hash, key, state, stamp);
        }
        return weighed ? new Weighed(hash, key, state, stamp) : new Node(hash, key, state, stamp);
    }

    /** For the holder, who holds the copy too. */
    public final Node copyWithRoom(boolean forDeadline, boolean forWeight) {
        Node copy = create(
                hash,
                key,
                heldState() & ~AWAITED,
                heldStamp(),
                forDeadline || hasRoomForDeadline(),
                forWeight || hasRoomForWeight());
        if (hasRoomForDeadline()) {
            copy.setDeadline(deadline());
        }
        copy.setWeight(weight());
        copy.usage = usage;
        copy.value = heldValue();
        return copy;
    }

    public final long deadline() {
        return this instanceof TimedNode timed ? timed.deadline : NO_DEADLINE;
    }

    public final boolean hasRoomForDeadline() {
        return this instanceof TimedNode;
    }

    /** For a node that {@link #hasRoomForDeadline}. */
    public final void setDeadline(long deadline) {
        ((TimedNode) this).deadline = deadline;
    }

    public boolean hasRoomForWeight() {
        return false;
    }

    public long weight() {
        return 0;
    }

    public void setWeight(long weight) {}

    public final void write(Object newValue, long newStamp) {
        STAMP.set(this, BEING_WRITTEN);
        value = newValue;
        stamp = newStamp;
    }

    public final void write(Object newValue, long newStamp, long newDeadline) {
        STAMP.set(this, BEING_WRITTEN);
        value = newValue;
        setDeadline(newDeadline);
        stamp = newStamp;
    }

    public final boolean moveDeadline(long from, long to) {
        return ((TimedNode) this).compareAndSetDeadline(from, to);
    }

    /** The stamp, once no write is half done. */
    public final long stableStamp() {
        long seen;
        for (int attempt = 0; (seen = stamp) == BEING_WRITTEN; attempt++) {
            SpinLock.pause(attempt);
        }
        return seen;
    }

    public final long heldStamp() {
        return (long) STAMP.get(this);
    }

    /** Readers may move it on meanwhile. */
    public final long heldDeadline() {
        return this instanceof TimedNode timed ? timed.unorderedDeadline() : NO_DEADLINE;
    }

    public final boolean heldHas(int flags) {
        return (heldState() & flags) != 0;
    }

    private int heldState() {
        return (int) STATE.getOpaque(this);
    }

    public final boolean has(int flags) {
        return (state & flags) != 0;
    }

    /** For the holder. */
    public final void setFlag(int flag, boolean on) {
        state = on ? heldState() | flag : heldState() & ~flag;
    }

    /** For the holder, and a flag that nobody else reads. */
    public final void setUntilRelease(int flag) {
        STATE.setOpaque(this, heldState() | flag);
    }

    public final boolean heldIsGone() {
        return heldState() == GONE;
    }

    public final int holder() {
        return state & HOLDER;
    }

    public final boolean isGone() {
        return holder() == GONE;
    }

    public final boolean tryHold(int holder) {
        int seen = heldState();
        return (seen & HOLDER) == Waits.NOBODY && STATE.compareAndSet(this, seen, seen | holder);
    }

    /** Whether the node has a value that is in the store's count. For the holder, and a guess for others. */
    public final boolean isCounted() {
        return heldValue() != null && heldDeadline() != UNREPORTED;
    }

    /** Whether {@link #tryHoldToEvict} is likely to succeed. It orders nothing, so a scan can fetch nodes side by side. */
    public final boolean seemsEvictable() {
        return (heldState() & (HOLDER | LEASED)) == 0 && isCounted();
    }

    /** Holds the node for the engine, if it is free and has a value that counts and no lease. */
    public final boolean tryHoldToEvict() {
        int seen = heldState();
        if ((seen & (HOLDER | LEASED)) != 0 || !STATE.compareAndSet(this, seen, seen | ENGINE)) {
            return false;
        }
        if (!isCounted()) {
            release();
            return false;
        }
        return true;
    }

    /** Waits for the node; false if it left the table or patience ran out. */
    public final boolean hold(int holder, long patience) {
        for (int spin = 0; spin < SPINS && !isGone(); spin++) {
            if (tryHold(holder)) {
                return true;
            }
            Thread.onSpinWait();
        }
        if (holder() == holder) {
            throw StoreException.failure(
                    "cannot change a key from inside a writer, processor or listener that runs for the same key."
                            + " Change it through the processor's entry, or from an asynchronous listener.",
                    null);
        }
        if (isGone()) {
            return false;
        }
        try {
            if (patience == Waits.UNLIMITED) {
                Waits.await(this, this::holder, () -> holdOrAskForWakeUp(holder));
            } else {
                Waits.awaitAtMost(this, () -> holdOrAskForWakeUp(holder), patience);
            }
        } catch (WaitException ended) {
            throw StoreException.of(ended);
        }
        return holder() == holder;
    }

    /** As {@link #hold}, for a reader, which gives up instead of failing if the holder depends on it. */
    public final boolean holdUnlessNeeded(int holder) {
        if (tryHold(holder)) {
            return true;
        }
        if (holder() == holder) {
            return false;
        }
        Waits.awaitUnlessNeeded(this, this::holder, () -> holdOrAskForWakeUp(holder));
        return holder() == holder;
    }

    /** A waiter that gets the node cannot tell whether others still wait, so it leaves the flag set. */
    private boolean holdOrAskForWakeUp(int holder) {
        while (true) {
            int seen = state;
            if ((seen & HOLDER) == GONE) {
                return true;
            }
            boolean free = (seen & HOLDER) == Waits.NOBODY;
            if (STATE.compareAndSet(this, seen, seen | AWAITED | (free ? holder : 0))) {
                return free;
            }
        }
    }

    /** Turns the engine's hold into a thread's, before a callback runs. */
    public final void passTo(int thread) {
        state = (heldState() & ~HOLDER) | thread;
    }

    public final void release() {
        int seen = heldState();
        state = seen & (LEASED | OWN_TIMEOUT);
        if ((seen & AWAITED) != 0) {
            Waits.wakeOne(this);
        }
    }

    /** Releases a node that has left the table. */
    final void retire() {
        int seen = heldState();
        state = GONE;
        if ((seen & AWAITED) != 0) {
            Waits.wakeAll(this);
        }
    }

    /** Identity; the hash is at hand and cheaper than the identity hash. */
    @Override
    public final int hashCode() {
        return Integer.reverse(hash) ^ hash;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other;
    }

    /** The node of a cache that counts bytes. */
    static final class Weighed extends Node {
        private long weight;

        Weighed(int hash, Object key, int state, long stamp) {
            super(hash, key, state, stamp);
        }

        @Override
        public boolean hasRoomForWeight() {
            return true;
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public void setWeight(long weight) {
            this.weight = weight;
        }
    }
}
