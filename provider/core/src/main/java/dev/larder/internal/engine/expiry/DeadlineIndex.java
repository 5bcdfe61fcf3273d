package dev.larder.internal.engine.expiry;

import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Segment;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.support.StackHeadroom;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Finds due nodes without a link or a lock on each write: every block of the table, every segment and the store as a
 * whole keep a <i>bound</i>, a time no later than any at which one of their nodes is due.
 *
 * <p>Under one policy new deadlines lie after old ones, so a write seldom lowers a bound. A bound is raised only by
 * {@link #refresh}, which first erases it and then reads the nodes; a writer first stores its deadline and then reads
 * the bound, so one of the two always sees the other. This object's lock guards {@link #earliest}.
 */
public final class DeadlineIndex extends SpinLock {
    /** The erased bound, which a search takes for due and a writer for too high. */
    private static final long REFRESHING = Long.MIN_VALUE;

    private final Table table;
    private final Leases leases;
    private volatile long earliest = Node.NO_DEADLINE;

    public DeadlineIndex(Table table, Leases leases) {
        this.table = table;
        this.leases = leases;
    }

    public long earliest() {
        return earliest;
    }

    /** Call after the node has become due at this time, unless it was due earlier before. */
    public void note(Node node, long due) {
        Segment segment = table.segmentOf(node.hash);
        AtomicLongArray bounds = segment.partsDue;
        long bound = bounds == null ? REFRESHING : bounds.get(segment.partOf(node.hash, bounds.length()));
        // The second look at the array catches a resize, after which a refresh would erase the bound in the new one.
        if (bound == REFRESHING || due < bound || !Objects.equals(bounds, segment.partsDue)) {
            lower(node.hash, due);
        }
    }

    private void lower(int hash, long due) {
        if (due == Node.NO_DEADLINE) {
            return;
        }
        StackHeadroom.ensure();
        Segment segment = table.lock(hash);
        try {
            AtomicLongArray bounds;
            try {
                bounds = boundsByBlock(segment);
            } catch (OutOfMemoryError noRoom) {
                // The deadline is stored already, and coarser bounds cover it as well.
                bounds = segment.partsDue;
            }
            // The block comes last, because a writer that finds its bound low enough trusts those above it to be.
            lowerSegment(segment, due);
            if (bounds != null) {
                int part = segment.partOf(hash, bounds.length());
                bounds.set(part, Math.min(due, bounds.get(part)));
            }
        } finally {
            segment.unlock();
        }
    }

    private void lowerSegment(Segment segment, long due) {
        if (due < segment.due) {
            segment.due = due;
            refreshEarliest();
        }
    }

    /** A locked segment's bounds, carried over to its blocks if the table was resized since. */
    private static AtomicLongArray boundsByBlock(Segment segment) {
        AtomicLongArray old = segment.partsDue;
        int blocks = segment.blocks();
        if (old != null && old.length() == blocks) {
            return old;
        }
        long[] least = new long[blocks];
        Arrays.fill(least, old == null ? segment.due : Node.NO_DEADLINE);
        if (old != null) {
            int finer = Math.max(blocks, old.length());
            for (int i = 0; i < finer; i++) {
                int block = i / (finer / blocks);
                least[block] = Math.min(least[block], old.get(i / (finer / old.length())));
            }
        }
        AtomicLongArray bounds = new AtomicLongArray(least);
        segment.partsDue = bounds;
        return bounds;
    }

    /**
     * The first position from the given one on at which a node may be due by the time, or else the table's end. It raises
     * the bounds of the segments that it leaves behind.
     */
    public long nextDue(long from, long time) {
        long position = from;
        // The caller has refreshed the block before, which may have been the last of its segment.
        if (position > 0 && table.segmentOf((int) (position - 1)).end() == position) {
            refreshSegment(position - 1);
        }
        while (position < Table.END) {
            Segment segment = table.segmentOf((int) position);
            if (segment.due <= time) {
                AtomicLongArray bounds = segment.partsDue;
                if (bounds == null) {
                    return position;
                }
                int parts = bounds.length();
                for (int part = segment.partOf((int) position, parts); part < parts; part++) {
                    if (bounds.getOpaque(part) <= time) {
                        return Math.max(position, segment.positionOf(part, parts));
                    }
                }
                refreshSegment(position);
            }
            position = segment.end();
        }
        return Table.END;
    }

    /**
     * Makes the bound of the block at a position exact, adds its nodes that are due now, and returns the position of
     * the next block.
     */
    public long refresh(long position, long now, List<Node> due) {
        Segment segment = table.lock((int) position);
        try {
            AtomicLongArray bounds = boundsByBlock(segment);
            int block = segment.partOf((int) position, bounds.length());
            long least = bounds.getAndSet(block, REFRESHING);
            try {
                long next = segment.scan(segment.positionOf(block, bounds.length()), 1, due);
                least = keepDue(due, now);
                return next;
            } finally {
                lowerSegment(segment, least);
                bounds.set(block, least);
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

    /** Raises the bound of the segment at a position, and the store's, to what its blocks say. */
    private void refreshSegment(long position) {
        Segment segment = table.lock((int) position);
        try {
            AtomicLongArray bounds = segment.partsDue;
            if (bounds != null) {
                long least = Node.NO_DEADLINE;
                for (int part = 0; part < bounds.length(); part++) {
                    least = Math.min(least, bounds.getPlain(part));
                }
                segment.due = least;
                refreshEarliest();
            }
        } finally {
            segment.unlock();
        }
    }

    /** Sets the store's bound to what its segments say. */
    public void refreshEarliest() {
        lock();
        try {
            long least = Node.NO_DEADLINE;
            for (Segment segment : table.segments()) {
                least = Math.min(least, segment.due);
            }
            earliest = least;
        } finally {
            unlock();
        }
    }
}
