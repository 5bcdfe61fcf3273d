package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Lifetimes;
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
    final Leases leases = new Leases();
    final EvictionQueue queue;
    final DeadlineIndex deadlines;

    /** Whether a read may move a deadline. */
    final boolean renews;

    private final Lifetimes lifetimes;

    /** The lives that entries with a timeout of their own are renewed by. */
    private final Map<Node, Long> timeouts = new ConcurrentHashMap<>();

    Entries(Limits limits, Clock clock, Lifetimes lifetimes) {
        this.clock = clock;
        this.lifetimes = lifetimes;
        renews = !lifetimes.isFixed() || lifetimes.onAccess() != Lifetimes.UNCHANGED;
        table = new Table(limits.maxEntries(), renews, limits.weighed());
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

    /** Removes a segment's nodes, and adds to the list those with a holder, a lease or a timeout instead. */
    void clearPlain(int segmentIndex, List<Node> left) {
        long[] entriesAndBytes = new long[2];
        table.removeIf(segmentIndex, node -> {
            if (!node.tryRetirePlain()) {
                left.add(node);
                return false;
            }
            if (node.heldDeadline() != Node.UNANNOUNCED) {
                entriesAndBytes[0]++;
                entriesAndBytes[1] += node.weight();
            }
            node.forgetValue();
            return true;
        });
        occupancy.add(-entriesAndBytes[0], -entriesAndBytes[1]);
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
        }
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
        long renewed = Clock.plus(now, life);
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
