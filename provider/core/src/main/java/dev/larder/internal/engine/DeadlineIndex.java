package dev.larder.internal.engine;

import dev.larder.internal.concurrent.SpinLock;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Finds due nodes without a link or a lock on each write: every block of the table, every segment and the store as a
 * whole keep a time no later than any at which one of their nodes is due.
 *
 * <p>Under one policy new deadlines lie after old ones, so a write seldom lowers a bound. A bound is raised only by
 * {@link #refresh}, which first erases it and then reads the nodes; a writer first stores its deadline and then reads
 * the bound, so one of the two always sees the other. This object's lock guards {@link #earliest}.
 */
final class DeadlineIndex extends SpinLock {
    /** The erased bound, which a search takes for due and a writer for too high. */
    private static final long REFRESHING = Long.MIN_VALUE;

    private final Table table;
    private final Leases leases;
    private volatile long earliest = Node.NO_DEADLINE;

    DeadlineIndex(Table table, Leases leases) {
        this.table = table;
        this.leases = leases;
    }

    long earliest() {
        return earliest;
    }

    /** Call after the node has become due at this time, unless it was due earlier before. */
    void note(Node node, long due) {
        Segment segment = table.segmentOf(node.hash);
        AtomicLongArray bounds = segment.blockDue;
        long bound = bounds == null ? REFRESHING : bounds.get(table.blockOf(node.hash, bounds.length()));
        // The second look at the array catches a resize, after which a refresh would erase the bound in the new one.
        if (bound == REFRESHING || due < bound || !Objects.equals(bounds, segment.blockDue)) {
            lower(segment, node.hash, due);
        }
    }

    private void lower(Segment segment, int hash, long due) {
        if (due == Node.NO_DEADLINE) {
            return;
        }
        segment.lock();
        try {
            AtomicLongArray bounds = segment.blockDue;
            if (bounds == null) {
                bounds = unbounded(table.blockCount(hash));
                segment.blockDue = bounds;
            }
            int block = table.blockOf(hash, bounds.length());
            setBound(segment, bounds, block, Math.min(due, bounds.get(block)));
        } finally {
            segment.unlock();
        }
    }

    /** The block comes last, because a writer that finds its bound low enough trusts those above it to be. */
    private void setBound(Segment segment, AtomicLongArray bounds, int block, long due) {
        if (due < segment.due) {
            segment.due = due;
            updateEarliest();
        }
        bounds.set(block, due);
    }

    private static AtomicLongArray unbounded(int blocks) {
        long[] bounds = new long[blocks];
        Arrays.fill(bounds, Node.NO_DEADLINE);
        return new AtomicLongArray(bounds);
    }

    /** Carries a segment's bounds over to a new number of blocks. For a holder of its lock. */
    static void resize(Segment segment, int blocks) {
        AtomicLongArray old = segment.blockDue;
        if (old == null) {
            return;
        }
        AtomicLongArray bounds = unbounded(blocks);
        int finer = Math.max(blocks, old.length());
        for (int i = 0; i < finer; i++) {
            int block = i / (finer / blocks);
            bounds.setPlain(block, Math.min(bounds.getPlain(block), old.get(i / (finer / old.length()))));
        }
        segment.blockDue = bounds;
    }

    /** The position of the segment's first block that ends after the given position and may be due, or else END. */
    long nextDue(int segmentIndex, long position, long time) {
        AtomicLongArray bounds = table.segment(segmentIndex).blockDue;
        if (bounds != null && position < table.positionOf(segmentIndex + 1, 0, 1)) {
            int blocks = bounds.length();
            for (int block = table.blockOf((int) position, blocks); block < blocks; block++) {
                if (bounds.getOpaque(block) <= time) {
                    return Math.max(position, table.positionOf(segmentIndex, block, blocks));
                }
            }
        }
        return Table.END;
    }

    /**
     * Makes the bound of the block at a position exact, adds its nodes that are due now, and returns the position of
     * the next block.
     */
    long refresh(long position, long now, List<Node> due) {
        Segment segment = table.segmentOf((int) position);
        segment.lock();
        try {
            AtomicLongArray bounds = Objects.requireNonNull(segment.blockDue);
            int block = table.blockOf((int) position, bounds.length());
            long before = bounds.getAndSet(block, REFRESHING);
            long least = before;
            try {
                long next = table.scanLocked(position & -table.positionOf(0, 1, bounds.length()), 1, due);
                least = keepDue(due, now);
                return next;
            } finally {
                setBound(segment, bounds, block, least);
            }
        } finally {
            segment.unlock();
        }
    }

    private long keepDue(List<Node> nodes, long now) {
        long least = Node.NO_DEADLINE;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            long time = leases.dueTime(nodes.get(i));
            least = Math.min(least, time);
            if (time > now) {
                nodes.set(i, nodes.get(nodes.size() - 1));
                nodes.remove(nodes.size() - 1);
            }
        }
        return least;
    }

    /** Raises the segment's bound, and the store's, to what its blocks say. */
    void refreshSegment(int segmentIndex) {
        Segment segment = table.segment(segmentIndex);
        segment.lock();
        try {
            AtomicLongArray bounds = segment.blockDue;
            long least = Node.NO_DEADLINE;
            for (int block = 0; bounds != null && block < bounds.length(); block++) {
                least = Math.min(least, bounds.getPlain(block));
            }
            segment.due = least;
            updateEarliest();
        } finally {
            segment.unlock();
        }
    }

    private void updateEarliest() {
        lock();
        long least = Node.NO_DEADLINE;
        for (int i = 0; i < table.segmentCount(); i++) {
            least = Math.min(least, table.segment(i).due);
        }
        earliest = least;
        unlock();
    }
}
