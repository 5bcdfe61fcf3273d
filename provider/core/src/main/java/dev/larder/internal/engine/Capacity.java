package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.eviction.Policy;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.footprint.Account;
import dev.larder.internal.footprint.Budgeted;
import dev.larder.internal.footprint.MemoryBudget;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.support.StackHeadroom;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps a store within its limits: refuses what cannot fit, frees expired entries first, and then evicts. */
final class Capacity {
    private static final long BREATHER_NANOS = 10_000;
    private static final int STEPS_BETWEEN_BREATHERS = 8;

    /** Every insertion into a full store is an excess for a moment, and that one is for its writer to evict. */
    private static final int TICKS_OF_A_LASTING_EXCESS = 3;

    // A writer counts its entry before it reads these, and a change of them is followed by a look at the count.
    private long maxEntries;
    private long maxBytes;

    /** The most that the store could hold under its bound and with the whole budget to itself. */
    private long largestWeight;

    private boolean weighed;
    private final long budgetLimit;
    private final boolean evicts;
    private final @Nullable Account account;
    private final Occupancy occupancy;
    private final Policy policy;
    private final SpinLock evictionLock;
    private final Entries entries;
    private final Expirer expirer;
    private final StoreObserver observer;
    private volatile boolean catchingUp;

    /** How many ticks in a row have found an excess. Used by the timer alone. */
    private int ticksOver;

    Capacity(String cacheName, Limits limits, Entries entries, Expirer expirer, StoreObserver observer) {
        this.entries = entries;
        this.expirer = expirer;
        this.observer = observer;
        occupancy = entries.occupancy;
        policy = entries.policy;
        evictionLock = policy.lock();
        MemoryBudget budget = limits.budget();
        maxEntries = limits.maxEntries();
        maxBytes = limits.maxBytes();
        budgetLimit = budget == null ? Limits.NONE : budget.limit();
        largestWeight = Math.min(maxBytes, budgetLimit);
        evicts = limits.evicts();
        weighed = limits.weighed();
        account = budget == null ? null : budget.join(cacheName, new BudgetedEntries());
    }

    /** The store as its budget sees it. */
    private final class BudgetedEntries extends NodeSample implements Budgeted {
        private final boolean countsWeights = weighed;

        BudgetedEntries() {
            super(Capacity.this.entries);
        }

        @Override
        public long weight() {
            return countsWeights ? Math.max(0, occupancy.bytes()) : UNWEIGHED;
        }

        @Override
        public boolean evicts() {
            return evicts;
        }

        @Override
        public boolean shedTo(long mostEntries) {
            return shrinkTo(mostEntries, null);
        }
    }

    Budgeted budgeted() {
        return new BudgetedEntries();
    }

    /** If so, {@link #resized} follows every write, since any may have replaced a small value by a large one. */
    boolean isBudgeted() {
        return account != null;
    }

    boolean isWeighed() {
        return weighed;
    }

    void setMaxEntries(long most) {
        applyBounds(() -> maxEntries = most);
    }

    void setMaxBytes(long most) {
        if (!weighed) {
            entries.weighAll();
            weighed = true;
        }
        applyBounds(() -> {
            maxBytes = most;
            largestWeight = Math.min(most, budgetLimit);
        });
    }

    /** The lock keeps an eviction that is under way from judging later writes by the bound that has been raised. */
    private void applyBounds(Runnable change) {
        StackHeadroom.ensure();
        evictionLock.lock();
        try {
            change.run();
        } finally {
            evictionLock.unlock();
        }
        VarHandle.fullFence();
        resized(null);
    }

    boolean isTooLarge(long weight) {
        return weight > largestWeight;
    }

    /** A value that is too large counts as evicted at once. */
    void refuse(Object key, Object value, long weight) {
        observer.changed(key, value, null, weight, Cause.EVICTION);
        if (account != null && weight <= maxBytes) {
            account.warnOfBudget();
        }
    }

    /** About how many entries like today's would fit, or 0 if that is unknown. */
    long entriesThatFit() {
        long bytes = occupancy.bytes();
        long byBytes = maxBytes == Limits.NONE || bytes <= 0
                ? Limits.NONE
                : (long) ((double) maxBytes / (double) bytes * (double) occupancy.entries());
        long fit = Math.min(Math.min(maxEntries, byBytes), account == null ? Limits.NONE : account.entriesThatFit());
        return fit == Limits.NONE ? 0 : Math.max(0, fit);
    }

    /** For a store that evicts: fails if leased entries alone leave no room for this write of the node. */
    void checkRoomBesideLeases(Node node, long weight) {
        if (entries.leases.pinned.entries() != 0 && !isTooLarge(weight) && !fitsBesideLeases(node, weight)) {
            expirer.expireDue(() -> !fitsBesideLeases(node, weight));
            if (!fitsBesideLeases(node, weight)) {
                throw StoreException.full(
                        "is full of locked entries, which are never evicted. Release some locks, or raise its bound.");
            }
        }
    }

    private boolean fitsBesideLeases(Node node, long weight) {
        Occupancy pinned = entries.leases.pinned;
        boolean own = node.has(Node.LEASED) && node.value != null;
        return pinned.entries() - (own ? 1 : 0) < maxEntries
                && pinned.bytes() - (own ? node.weight() : 0) <= largestWeight - weight;
    }

    /** For a store that does not evict: counts the growth in advance, or fails. */
    void claim(long moreEntries, long moreBytes) {
        // Another writer may take the room that expiry has freed.
        do {
            if (isAdmitted(moreEntries, moreBytes) && occupancy.tryAdd(moreEntries, moreBytes, maxEntries, maxBytes)) {
                return;
            }
        } while (expirer.expireDue(() -> moreEntries > maxEntries - occupancy.entries()
                || moreBytes > maxBytes - occupancy.bytes()
                || !isAdmitted(moreEntries, moreBytes)));
        throw StoreException.full("is full, and eviction is off. Remove entries, raise "
                + (account == null ? "its bound" : "larder.memory-budget or the heap") + ", or switch eviction on.");
    }

    private boolean isAdmitted(long moreEntries, long moreBytes) {
        return account == null || account.admits(moreEntries, moreBytes);
    }

    /** Restores the limits after a change of size. The caller has released the node that it wrote, if any. */
    void resized(@Nullable Node written) {
        keepWithinBounds(written);
        if (account != null) {
            account.written();
        }
    }

    private void keepWithinBounds(@Nullable Node written) {
        if (occupancy.exceeds(maxEntries, maxBytes)) {
            shrinkTo(Limits.NONE, written);
        } else if (needsPreparing(true)) {
            policy.prepare();
        }
    }

    private boolean isOver(long mostEntries) {
        return occupancy.entries() > Math.min(mostEntries, maxEntries) || occupancy.bytes() > maxBytes;
    }

    private boolean needsPreparing(boolean urgently) {
        return evicts && policy.needsPreparing(urgently) && hasLessRoomThanOneIn(16);
    }

    /** Whether less than one part in so many of the room is left. */
    private boolean hasLessRoomThanOneIn(int parts) {
        return occupancy.entries() > maxEntries - maxEntries / parts - 1
                || occupancy.bytes() > maxBytes - maxBytes / parts
                || (account != null && account.hasLessRoomThanOneIn(parts));
    }

    /** Shrinks to this many entries or to the bounds, whichever is less. False if too little may go. */
    private boolean shrinkTo(long mostEntries, @Nullable Node written) {
        while (occupancy.exceeds(Math.min(mostEntries, maxEntries), maxBytes)) {
            if (!(expirer.mayHaveDue() && expirer.expireDue(() -> isOver(mostEntries)))
                    && !(evicts && evictOne(mostEntries, written))) {
                return false;
            }
        }
        return true;
    }

    /** False if an entry has to go and none may. */
    private boolean evictOne(long mostEntries, @Nullable Node written) {
        Node victim = null;
        try {
            Object value;
            // Deciding and uncounting under one lock keeps two writers from evicting for the same excess.
            evictionLock.lock();
            try {
                if (!occupancy.exceeds(Math.min(mostEntries, maxEntries), maxBytes)) {
                    return true;
                }
                victim = policy.holdVictim(written);
                if (victim == null) {
                    return false;
                }
                value = victim.heldValue();
                entries.uncount(victim);
                victim.forgetValue();
            } finally {
                evictionLock.unlock();
            }
            observer.changed(
                    victim.key, value, null, weighed ? victim.weight() : StoreObserver.UNWEIGHED, Cause.EVICTION);
            return true;
        } finally {
            if (victim != null) {
                entries.release(victim);
            }
        }
    }

    /**
     * Catches up in the background on what no writer is there to do: an excess that was left because every entry was
     * held, and the policy's preparations, which reads outdate without evicting.
     */
    void tick() {
        policy.tick(!hasLessRoomThanOneIn(4));
        ticksOver = isOver(Limits.NONE) ? Math.min(ticksOver + 1, TICKS_OF_A_LASTING_EXCESS) : 0;
        boolean shrinks = ticksOver == TICKS_OF_A_LASTING_EXCESS;
        if (!catchingUp && (shrinks || needsPreparing(false))) {
            catchingUp = true;
            try {
                // Not on a computing thread, because an expiry may run listeners.
                Background.execute(() -> catchUp(shrinks));
            } catch (Error refused) {
                catchingUp = false;
                throw refused;
            }
        }
    }

    private void catchUp(boolean shrinks) {
        try {
            if (shrinks) {
                keepWithinBounds(null);
            }
            for (int step = 1; needsPreparing(false) && policy.prepare(); step++) {
                if (step % STEPS_BETWEEN_BREATHERS == 0) {
                    LockSupport.parkNanos(BREATHER_NANOS);
                }
            }
        } finally {
            catchingUp = false;
        }
    }

    void close() {
        if (account != null) {
            account.leave();
        }
    }
}
