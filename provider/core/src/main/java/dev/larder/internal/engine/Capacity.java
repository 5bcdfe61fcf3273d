package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.footprint.Account;
import dev.larder.internal.footprint.Budgeted;
import dev.larder.internal.footprint.MemoryBudget;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps a store within its limits: refuses what cannot fit, frees expired entries first, and then evicts. */
final class Capacity {
    private static final long BREATHER_NANOS = 10_000;
    private static final int STEPS_BETWEEN_BREATHERS = 8;

    private final long maxEntries;
    private final long maxBytes;

    /** The most that the store could hold under its bound and with the whole budget to itself. */
    private final long largestWeight;

    private final boolean evicts;
    private final boolean weighed;
    private final @Nullable Account account;
    private final Occupancy occupancy;
    private final EvictionQueue queue;
    private final Entries entries;
    private final Expirer expirer;
    private final StoreObserver observer;
    private final AtomicBoolean catchingUp = new AtomicBoolean();

    Capacity(String cacheName, Limits limits, Entries entries, Expirer expirer, StoreObserver observer) {
        this.entries = entries;
        this.expirer = expirer;
        this.observer = observer;
        occupancy = entries.occupancy;
        queue = entries.queue;
        MemoryBudget budget = limits.budget();
        maxEntries = limits.maxEntries();
        maxBytes = limits.maxBytes();
        largestWeight = budget == null ? maxBytes : Math.min(maxBytes, budget.limit());
        evicts = limits.evicts();
        weighed = limits.weighed();
        account = budget == null ? null : budget.join(cacheName, new BudgetedEntries());
    }

    /** The store as its budget sees it. */
    private final class BudgetedEntries extends NodeSample implements Budgeted {
        BudgetedEntries() {
            super(Capacity.this.entries);
        }

        @Override
        public long weight() {
            return weighed ? Math.max(0, occupancy.bytes()) : UNWEIGHED;
        }

        @Override
        public boolean evicts() {
            return evicts;
        }

        @Override
        public boolean shedTo(long mostEntries) {
            return shrinkTo(Math.min(mostEntries, maxEntries));
        }
    }

    /** If so, {@link #resized} follows every write, since any may have replaced a small value by a large one. */
    boolean isBudgeted() {
        return account != null;
    }

    boolean evicts() {
        return evicts;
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

    /** Restores the limits after a change of size. The caller has released its key. */
    void resized() {
        keepWithinBounds();
        if (account != null) {
            account.written();
        }
    }

    private void keepWithinBounds() {
        if (isOver(maxEntries)) {
            shrinkTo(maxEntries);
        } else if (isLargeAndNearlyFull() && !queue.isPrepared()) {
            queue.prepare();
        }
    }

    private boolean isOver(long mostEntries) {
        return occupancy.entries() > mostEntries || occupancy.bytes() > maxBytes;
    }

    private boolean isLargeAndNearlyFull() {
        return evicts && occupancy.entries() > EvictionBatch.SMALL && hasLessRoomThanOneIn(16);
    }

    /** Whether less than one part in so many of the room is left. */
    private boolean hasLessRoomThanOneIn(int parts) {
        return occupancy.entries() > maxEntries - maxEntries / parts - 1
                || occupancy.bytes() > maxBytes - maxBytes / parts
                || (account != null && account.hasLessRoomThanOneIn(parts));
    }

    /** False if the store is still too large, and has nothing that may go. */
    private boolean shrinkTo(long mostEntries) {
        while (isOver(mostEntries)) {
            if (!expirer.expireDue(() -> isOver(mostEntries)) && !(evicts && evictOne(mostEntries))) {
                return false;
            }
        }
        return true;
    }

    /** False if an entry has to go and none may. */
    private boolean evictOne(long mostEntries) {
        Node victim;
        Object value;
        // Deciding and uncounting under one lock keeps two writers from evicting for the same excess.
        queue.lock();
        try {
            if (!isOver(mostEntries)) {
                return true;
            }
            victim = queue.holdVictim();
            if (victim == null) {
                return false;
            }
            value = entries.empty(victim);
        } finally {
            queue.unlock();
        }
        try {
            observer.changed(
                    victim.key, value, null, weighed ? victim.weight() : StoreObserver.UNWEIGHED, Cause.EVICTION);
        } finally {
            entries.table.remove(victim);
        }
        return true;
    }

    /**
     * Catches up in the background on what no writer is there to do: an excess that was left because every entry was
     * held, and the queue of a large cache, which reads outdate without evicting.
     */
    void tick() {
        if ((isOver(maxEntries) || isLargeAndNearlyFull()) && catchingUp.compareAndSet(false, true)) {
            Background.execute(this::catchUp);
        } else if (!hasLessRoomThanOneIn(4)) {
            // The queue would keep the keys of entries that have gone, and be useless by the time it is needed.
            queue.clearUnlessInUse();
        }
    }

    private void catchUp() {
        try {
            keepWithinBounds();
            for (int step = 1; isLargeAndNearlyFull() && queue.prepare(); step++) {
                if (step % STEPS_BETWEEN_BREATHERS == 0) {
                    LockSupport.parkNanos(BREATHER_NANOS);
                }
            }
        } finally {
            catchingUp.set(false);
        }
    }

    void close() {
        if (account != null) {
            account.leave();
        }
    }
}
