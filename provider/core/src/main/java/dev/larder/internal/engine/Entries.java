package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.engine.eviction.AdaptivePolicy;
import dev.larder.internal.engine.eviction.LruPolicy;
import dev.larder.internal.engine.eviction.Policy;
import dev.larder.internal.engine.expiry.DeadlineIndex;
import dev.larder.internal.engine.expiry.Deadlines;
import dev.larder.internal.engine.expiry.Leases;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.NodeScan;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.engine.table.WriteStamps;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.StoreObserver;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The structures that hold a store's entries, and the changes that keep them in step. */
final class Entries {
    final Table table;
    final Clock clock;
    final WriteStamps stamps = new WriteStamps();
    final Occupancy occupancy = new Occupancy();
    final Policy policy;
    final Leases leases;
    final DeadlineIndex index;
    final Deadlines deadlines;

    /** Whether a read may move a deadline. */
    final boolean renews;

    final @Nullable Journal journal;
    final boolean reportsClears;
    private final StoreObserver observer;
    private volatile boolean closed;

    Entries(Limits limits, Clock clock, Lifetimes lifetimes, StoreObserver observer) {
        this.observer = observer;
        this.clock = clock;
        journal = observer instanceof Journal kept ? kept : null;
        reportsClears = observer.hearsClears();
        renews = lifetimes.renews();
        // The adaptive policy compares the entries of one scan, which have to be unrelated.
        table = new Table(
                renews || lifetimes.refreshAfter() != Lifetimes.FOREVER, limits.weighed(), !limits.adaptive());
        policy = limits.adaptive() ? new AdaptivePolicy(table, occupancy) : new LruPolicy(table, occupancy);
        leases = new Leases(table);
        index = new DeadlineIndex(table, leases);
        deadlines = new Deadlines(lifetimes, clock, index, journal);
    }

    /** Takes the value, with its lease and timeout, out of a held node and out of the count. */
    @Nullable
    Object empty(Node node) {
        Object value = node.heldValue();
        uncount(node);
        if (value != null) {
            node.value = null;
        }
        return value;
    }

    /** This comes before the value goes, so that a writer in need of room never finds a count with no entry behind it. */
    void uncount(Node node) {
        dropLeaseAndTimeout(node);
        if (node.isCounted()) {
            occupancy.add(-1, -node.weight());
        }
    }

    /** As {@link #empty}, for a value that is removed or has expired, and whose key may soon be back. */
    @Nullable
    Object remove(Node node) {
        if (node.heldValue() != null) {
            policy.onRemove(node);
        }
        return empty(node);
    }

    /** Empties and releases a held node, and tells whether it had a value. */
    boolean clearHeld(Node node) {
        try {
            Object value = empty(node);
            if (value != null && reportsClears) {
                observer.changed(node.key, value, null, StoreObserver.UNWEIGHED, Cause.CLEAR);
            }
            return value != null;
        } finally {
            release(node);
        }
    }

    void resetPolicy() {
        SpinLock lock = policy.lock();
        lock.lock();
        try {
            policy.reset();
        } finally {
            lock.unlock();
        }
    }

    /** From now on a value is cleared when its node is released. */
    void noteClosing() {
        closed = true;
    }

    void dropLeaseAndTimeout(Node node) {
        if (node.heldHas(Node.LEASED)) {
            leases.end(node);
        }
        if (node.heldHas(Node.OWN_TIMEOUT)) {
            deadlines.dropOwnTimeout(node);
        }
    }

    /** The held node if it has room for the deadline and the weight, or else a copy that has, which takes its place. */
    Node withRoomFor(Node node, long deadline, long weight) {
        return (deadline == Node.NO_DEADLINE || node.hasRoomForDeadline()) && (weight == 0 || node.hasRoomForWeight())
                ? node
                : replace(node, node.copyWithRoom(deadline != Node.NO_DEADLINE, weight != 0));
    }

    private Node replace(Node node, Node copy) {
        Node unused = copy;
        try {
            leases.share(node, copy);
            deadlines.share(node, copy);
            table.replace(node, copy);
            unused = node;
            return copy;
        } finally {
            leases.forget(unused);
            deadlines.forget(unused);
        }
    }

    /** Holds a node, or the copy that its holder puts in its place; null if the key has none any more. */
    @Nullable
    Node holdOrSuccessor(Node found) {
        Node node = found;
        while (node != null && !node.hold(Waits.currentThread(), Waits.UNLIMITED)) {
            node = table.find(found.key);
        }
        return node;
    }

    /** Gives an estimated weight to each entry of a store that has had no use for weights. */
    void weighAll() {
        table.startWeighing();
        NodeScan scan = new NodeScan(table);
        for (Node found; (found = scan.nextNode()) != null; ) {
            Node node = holdOrSuccessor(found);
            try {
                if (node != null && node.isCounted() && node.weight() == 0) {
                    long weight = Sizes.ofEntry(node.key, Objects.requireNonNull(node.heldValue()));
                    node = withRoomFor(node, Node.NO_DEADLINE, weight);
                    node.setWeight(weight);
                    occupancy.add(0, weight);
                    leases.pinned.add(0, node.heldHas(Node.LEASED) ? weight : 0);
                }
            } finally {
                if (node != null) {
                    release(node);
                }
            }
        }
        // It may have queued nodes that are now replaced.
        resetPolicy();
    }

    /** Releases a held node, and removes it if nothing is left in it. */
    void release(Node node) {
        if (node.heldValue() == null && !node.heldHas(Node.LEASED)) {
            table.remove(node);
        } else {
            node.release();
            // Closing passes over held nodes, whose values must be reported all the same.
            if (reportsClears && closed && node.tryHold(Node.ENGINE)) {
                clearHeld(node);
            }
        }
    }
}
