package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.StoreObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The structures that hold a store's entries, and the changes that keep them in step. */
final class Entries {
    /** With the system's clock a read leaves a deadline alone that would move by less, to spare hot entries a write. */
    private static final long SLIDE_STEP_NANOS = 500_000;

    final Table table;
    final Clock clock;
    final Recency recency = new Recency();
    final WriteStamps stamps = new WriteStamps();
    final Occupancy occupancy = new Occupancy();
    final Leases leases;
    final EvictionQueue queue;
    final DeadlineIndex deadlines;

    /** Whether a read may move a deadline. */
    final boolean renews;

    final long refreshAfter;

    private final long atMost;
    private final Lifetimes lifetimes;
    private final StoreObserver observer;
    private final boolean reportsClears;
    private volatile boolean closed;

    /** The lives that entries with a timeout of their own are renewed by. */
    private final Map<Node, Long> timeouts = new ConcurrentHashMap<>();

    Entries(Limits limits, Clock clock, Lifetimes lifetimes, StoreObserver observer) {
        this.observer = observer;
        reportsClears = observer.hearsClears();
        atMost = lifetimes.atMost();
        refreshAfter = lifetimes.refreshAfter();
        this.clock = clock;
        this.lifetimes = lifetimes;
        renews = !lifetimes.isFixed() || lifetimes.onAccess() != Lifetimes.UNCHANGED;
        table = new Table(limits.maxEntries(), renews || refreshAfter != Lifetimes.FOREVER, limits.weighed());
        leases = new Leases(table);
        queue = new EvictionQueue(table, recency, occupancy);
        deadlines = new DeadlineIndex(table, leases);
    }

    /** Takes the value, with its lease and timeout, out of a held node and out of the count. */
    @Nullable
    Object empty(Node node) {
        Object value = node.heldValue();
        if (node.heldHas(Node.LEASED | Node.OWN_TIMEOUT)) {
            dropLeaseAndTimeout(node);
        }
        if (value != null) {
            // Uncounted first, so that a writer in need of room never finds a count with no entry behind it.
            if (node.heldDeadline() != Node.UNANNOUNCED) {
                occupancy.add(-1, -node.weight());
            }
            node.value = null;
        }
        return value;
    }

    /** Drops every entry whose node is free, adds the other nodes to the list, and tells how many it dropped. */
    long clearPlain(List<Node> held) {
        long[] entriesAndBytes = new long[2];
        List<Node> left = new ArrayList<>();
        for (int index = 0; index < table.segmentCount(); index++) {
            table.removeIf(index, node -> {
                if (reportsClears || !node.tryRetirePlain()) {
                    left.add(node);
                    return false;
                }
                if (node.heldValue() != null && node.heldDeadline() != Node.UNANNOUNCED) {
                    entriesAndBytes[0]++;
                    entriesAndBytes[1] += node.weight();
                }
                node.forgetValue();
                return true;
            });
        }
        occupancy.add(-entriesAndBytes[0], -entriesAndBytes[1]);
        long dropped = entriesAndBytes[0];
        for (Node node : left) {
            if (!node.tryHold(Node.ENGINE)) {
                held.add(node);
            } else if (clearHeld(node)) {
                dropped++;
            }
        }
        queue.clear();
        table.resizer.finish();
        return dropped;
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

    void close() {
        closed = true;
        clearPlain(new ArrayList<>());
    }

    void dropLeaseAndTimeout(Node node) {
        if (node.has(Node.LEASED)) {
            leases.end(node);
        }
        if (node.has(Node.OWN_TIMEOUT)) {
            node.setFlag(Node.OWN_TIMEOUT, false);
            timeouts.remove(node);
        }
    }

    /** Replaces a held node by one with room for a deadline, which the caller then holds. */
    Node withRoomForDeadline(Node node) {
        Node copy = node.timedCopy();
        leases.share(node, copy);
        table.replace(node, copy);
        leases.forget(node);
        return copy;
    }

    void setOwnTimeout(Node node, long life) {
        if (renews) {
            timeouts.put(node, life);
        }
        node.setFlag(Node.OWN_TIMEOUT, true);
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

    /** The deadline of an entry with this stamp that is to live so long from now. */
    long deadline(long stamp, long now, long ttl) {
        long deadline = ttl == Lifetimes.FOREVER ? Node.NO_DEADLINE : Clock.plus(now, ttl);
        return atMost == Lifetimes.FOREVER ? deadline : Math.min(deadline, Clock.plus(WriteStamps.time(stamp), atMost));
    }

    /**
     * Applies a read to a deadline that had not passed at the given time.
     *
     * @return false if the entry's expiry was decided meanwhile
     */
    boolean renew(Node node, long deadline, long now) {
        long life = lifetimes.onAccess();
        if (life == Lifetimes.UNCHANGED) {
            return true;
        }
        if (node.has(Node.OWN_TIMEOUT)) {
            life = timeouts.getOrDefault(node, life);
        }
        long renewed = atMost == Lifetimes.FOREVER ? Clock.plus(now, life) : deadline(node.stableStamp(), now, life);
        long step = clock.isCustom() ? 0 : Math.min(SLIDE_STEP_NANOS, life >> 10);
        if (renewed >= deadline && renewed - deadline <= step) {
            return true;
        }
        if (!node.moveDeadline(deadline, renewed)) {
            return node.deadline() > Node.EXPIRED;
        }
        if (renewed < deadline) {
            deadlines.note(node, renewed);
        }
        return true;
    }
}
