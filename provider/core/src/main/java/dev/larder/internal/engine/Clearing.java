package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.NodeScan;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.store.InternalKey;
import dev.larder.internal.support.StackHeadroom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Empties a store. A large one whose values need not be reported is emptied at once, by detaching the table's nodes.
 * Later insertions and the background then sweep those up, so that they are not kept alive.
 *
 * <p>A write that found its node before that takes effect before the clear. It may change the store's count all the same,
 * which is put right when the sweep ends. This object's lock guards the sweep, and is held only briefly.
 */
final class Clearing extends SpinLock {
    /** Up to so many entries are dropped one by one. */
    private static final int FEW = 1024;

    private static final int BLOCKS_IN_A_STEP = 16;

    private final Entries entries;
    private final Table table;

    /** What was taken off the store's count, less what has been swept up; null while no node is detached. */
    private volatile @Nullable Occupancy unswept;

    private volatile long position = Table.END;
    private boolean metHeldNode;

    Clearing(Entries entries) {
        this.entries = entries;
        table = entries.table;
    }

    /**
     * Ends every lease, drops entries, and tells how many.
     *
     * @param items false to drop only the entries of internal keys
     */
    long clear(boolean items) {
        StackHeadroom.ensure();
        if (items && !entries.reportsClears && entries.occupancy.entries() > FEW) {
            // Those who wait for a lease have to be woken now.
            long dropped = dropWhenFree(entries.leases.nodes(), true);
            sweep();
            long detached = detachAll();
            if (detached >= 0) {
                return dropped + detached;
            }
        }
        List<Node> held = new ArrayList<>();
        return dropFree(items, held) + dropWhenFree(held, items);
    }

    /** Drops what is not held. */
    void close() {
        entries.noteClosing();
        dropFree(true, new ArrayList<>());
        sweep();
    }

    private long dropFree(boolean items, List<Node> held) {
        long dropped = 0;
        NodeScan scan = new NodeScan(table);
        for (Node node; (node = scan.nextNode()) != null; ) {
            if (!items && InternalKey.isItem(node.key) && !(node.value == null && node.has(Node.LEASED))) {
                continue;
            }
            if (node.tryHold(Node.ENGINE)) {
                dropped += drop(node, items);
            } else {
                held.add(node);
            }
        }
        if (items) {
            entries.resetPolicy();
        }
        return dropped;
    }

    private long dropWhenFree(List<Node> nodes, boolean items) {
        long dropped = 0;
        for (Node found : nodes) {
            Node node = entries.holdOrSuccessor(found);
            dropped += node == null ? 0 : drop(node, items);
        }
        return dropped;
    }

    private int drop(Node held, boolean items) {
        if (!items && InternalKey.isItem(held.key) && held.heldValue() != null) {
            entries.release(held);
            return 0;
        }
        return entries.clearHeld(held) ? 1 : 0;
    }

    /** Returns how many entries it detached, or -1 if a node that an earlier clear detached is still held. */
    private long detachAll() {
        lock();
        try {
            if (unswept != null) {
                return -1;
            }
            Occupancy detached = new Occupancy();
            long count = entries.occupancy.entries();
            long bytes = entries.occupancy.bytes();
            detached.add(count, bytes);
            // Before the table changes, so that no writer of a new node evicts for the old ones.
            entries.occupancy.add(-count, -bytes);
            unswept = detached;
            position = 0;
            try {
                table.detachAll();
            } finally {
                entries.resetPolicy();
            }
            return Math.max(0, count);
        } finally {
            unlock();
        }
    }

    /**
     * Frees a key for a new node, if it has a detached one.
     *
     * @param patience as for {@link Node#hold}, or zero not to wait
     * @return false if the node stayed held
     */
    boolean free(Object key, int hash, int thread, long patience) {
        Node node = table.findDetached(key, hash);
        if (node == null) {
            return true;
        }
        if (patience == 0 ? node.tryHold(thread) : node.hold(thread, patience)) {
            sweepUp(node);
        }
        return node.isGone();
    }

    /** The sweep cannot end while a detached node is held. */
    private void sweepUp(Node held) {
        try {
            entries.dropLeaseAndTimeout(held);
        } finally {
            if (held.isCounted()) {
                Objects.requireNonNull(unswept).add(-1, -held.weight());
            }
            held.forgetValue();
            table.remove(held);
        }
    }

    /** An insertion's share of the sweep. */
    void help() {
        if (position != Table.END && tryLock()) {
            try {
                step();
            } finally {
                unlock();
            }
        }
    }

    /** Sweeps up all that is not held. */
    void sweep() {
        for (boolean first = true, more = unswept != null; more; first = false) {
            lock();
            try {
                if (first && position == Table.END && unswept != null) {
                    position = 0;
                }
                step();
                more = position != Table.END;
            } finally {
                unlock();
            }
        }
    }

    private void step() {
        Occupancy left = unswept;
        if (left == null || position == Table.END) {
            return;
        }
        metHeldNode &= position != 0;
        List<Node> nodes = new ArrayList<>();
        long next = table.scanDetached(position, BLOCKS_IN_A_STEP, nodes);
        for (Node node : nodes) {
            if (node.tryHold(Node.ENGINE)) {
                sweepUp(node);
            } else {
                metHeldNode = true;
            }
        }
        position = next;
        if (next == Table.END && !metHeldNode) {
            table.forgetDetached();
            entries.occupancy.add(left.entries(), left.bytes());
            unswept = null;
        }
    }

    void tick() {
        if (unswept != null) {
            Background.compute(this::sweep);
        }
    }
}
