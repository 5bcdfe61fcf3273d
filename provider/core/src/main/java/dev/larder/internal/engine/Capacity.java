package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Keeps a store within its limits: refuses what cannot fit, frees expired entries first, and then evicts. */
final class Capacity {
    private static final long BREATHER_NANOS = 10_000;
    private static final int STEPS_BETWEEN_BREATHERS = 8;

    private final long maxEntries;
    private final long maxBytes;
    private final boolean evicts;
    private final MemoryBudget.@Nullable Share share;
    private final Occupancy occupancy;
    private final EvictionQueue queue;
    private final Entries entries;
    private final Expirer expirer;
    private final StoreObserver observer;
    private final AtomicBoolean preparing = new AtomicBoolean();

    Capacity(String cacheName, Limits limits, Entries entries, Expirer expirer, StoreObserver observer) {
        this.entries = entries;
        this.expirer = expirer;
        this.observer = observer;
        occupancy = entries.occupancy;
        queue = entries.queue;
        MemoryBudget budget = limits.budget();
        maxEntries = limits.maxEntries();
        maxBytes = budget == null ? limits.maxBytes() : Math.min(limits.maxBytes(), budget.limit());
        evicts = limits.evicts();
        share = budget == null ? null : budget.join(cacheName, this);
    }

    long bytes() {
        return occupancy.bytes();
    }

    boolean evicts() {
        return evicts;
    }

    boolean isTooLarge(long weight) {
        return weight > maxBytes;
    }

    /** About how many entries like today's would fit, or 0 if that is unknown. */
    long entriesThatFit() {
        long bytes = occupancy.bytes();
        long room = byteRoom();
        long byBytes = room == Limits.NONE || bytes <= 0
                ? Limits.NONE
                : (long) ((double) room / (double) bytes * (double) occupancy.entries());
        long fit = Math.min(maxEntries, byBytes);
        return fit == Limits.NONE ? 0 : Math.max(0, fit);
    }

    private long byteRoom() {
        return share == null ? maxBytes : Math.min(maxBytes, share.room());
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
                && pinned.bytes() - (own ? node.weight() : 0) <= maxBytes - weight;
    }

    /** For a store that does not evict: counts the growth in advance, or fails. */
    void claim(long moreEntries, long moreBytes) {
        if (occupancy.tryAdd(moreEntries, moreBytes, maxEntries, byteRoom())) {
            return;
        }
        expirer.expireDue(
                () -> moreEntries > maxEntries - occupancy.entries() || moreBytes > byteRoom() - occupancy.bytes());
        if (share != null && moreBytes <= maxBytes - occupancy.bytes()) {
            share.askForRoom(moreBytes);
        }
        if (!occupancy.tryAdd(moreEntries, moreBytes, maxEntries, byteRoom())) {
            throw StoreException.full("is full, and eviction is off. Remove entries, raise "
                    + (share == null ? "its bound" : "larder.memory-budget") + ", or switch eviction on.");
        }
    }

    /** Restores the limits after a change of size. The caller has released its key. */
    void resized() {
        if (isOver(maxBytes)) {
            shrinkTo(maxBytes);
        } else if (occupancy.entries() > EvictionBatch.SMALL && !queue.isPrepared() && isNearlyFull()) {
            queue.prepare();
        }
        if (share != null) {
            share.resized();
        }
    }

    private boolean isOver(long byteLimit) {
        return occupancy.entries() > maxEntries || occupancy.bytes() > byteLimit;
    }

    private boolean isNearlyFull() {
        long room = byteRoom();
        return evicts && (occupancy.entries() > maxEntries - maxEntries / 16 || occupancy.bytes() > room - room / 16);
    }

    /** Tells whether any live entry had to go. */
    boolean shrinkTo(long byteLimit) {
        if (expirer.mayHaveDue()) {
            expirer.expireDue(() -> isOver(byteLimit));
        }
        boolean evicted = false;
        while (evicts && isOver(byteLimit) && evictOne(byteLimit)) {
            evicted = true;
        }
        return evicted;
    }

    private boolean evictOne(long byteLimit) {
        Node victim;
        Object value;
        // Deciding and uncounting under one lock keeps two writers from evicting for the same excess.
        queue.lock();
        try {
            victim = isOver(byteLimit) ? queue.holdVictim() : null;
            if (victim == null) {
                return false;
            }
            value = entries.empty(victim);
        } finally {
            queue.unlock();
        }
        entries.table.remove(victim);
        observer.evicted(
                victim.key, Objects.requireNonNull(value), victim instanceof Node.Weighed ? victim.weight() : -1);
        return true;
    }

    /** Reads outdate the queue without evicting, so a large cache mends it in the background. */
    void tick() {
        if (share != null) {
            share.report();
        }
        if (occupancy.entries() > EvictionBatch.SMALL && isNearlyFull() && preparing.compareAndSet(false, true)) {
            Background.execute(this::prepareQueue);
        }
    }

    private void prepareQueue() {
        try {
            for (int step = 1; occupancy.entries() > EvictionBatch.SMALL && queue.prepare(); step++) {
                if (step % STEPS_BETWEEN_BREATHERS == 0) {
                    LockSupport.parkNanos(BREATHER_NANOS);
                }
            }
        } finally {
            preparing.set(false);
        }
    }

    void close() {
        if (share != null) {
            share.leave();
        }
    }
}
