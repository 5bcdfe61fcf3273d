package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides the table's length, and moves the table to a new array. A small table moves at once, and gets segments to suit
 * its length. A large one keeps its segments: each insertion or removal moves one, and the background moves the rest.
 */
final class Resizer extends SpinLock {
    private static final int MOST_SEGMENTS = 128;
    private static final int LEAST_BUCKETS_IN_A_SEGMENT = 128;

    /** The bits of a hash that may decide its segment. */
    static final int SEGMENT_MASK = (int) -(Table.END / MOST_SEGMENTS);

    /** An array up to this length is replaced in one step. */
    private static final int MOVED_AT_ONCE = MOST_SEGMENTS * LEAST_BUCKETS_IN_A_SEGMENT;

    /** Up to this many buckets the table is kept half empty for speed; beyond it, memory matters more. */
    private static final int SPARSE_BUCKETS = 1 << 19;

    /** A longer array is left to the background to shrink, since allocating its successor takes milliseconds. */
    private static final int SHRUNK_BY_WRITERS = 1 << 20;

    private static final int LONGEST_ARRAY = 1 << 30;

    private final Table table;
    private volatile @Nullable Node @Nullable [] target;
    private int moved;

    Resizer(Table table) {
        this.table = table;
    }

    /** Whether the segment has its share of what its array should hold. A guess, without the lock. */
    static boolean isFull(Segment segment) {
        return segment.count >= segment.share(mostNodes(segment.chains.length));
    }

    /** True only now and then, because other segments may be full for a long time yet. */
    static boolean isSparse(Segment segment) {
        int count = segment.count;
        if ((count & (count - 1)) != 0) {
            return false;
        }
        int length = segment.chains.length;
        return count < segment.share(length / 16) && length > 4 * Table.BLOCK && length <= SHRUNK_BY_WRITERS;
    }

    private static int mostNodes(int length) {
        return length < SPARSE_BUCKETS ? length / 2 : length + length / 8;
    }

    boolean isBusy() {
        return target != null;
    }

    void tick() {
        if (isBusy() || (table.length() > MOVED_AT_ONCE && bestLength() < table.length())) {
            Background.compute(this::finish);
        }
    }

    private void finish() {
        for (boolean more = true; more; ) {
            more = step();
        }
    }

    /** Replaces the whole table, which ends any resize. */
    void runAlone(Runnable replacement) {
        lock();
        try {
            replacement.run();
            target = null;
        } finally {
            unlock();
        }
    }

    /** Begins a resize if one is due, or takes it further, and tells whether the caller could go on. */
    boolean step() {
        if (!tryLock()) {
            return false;
        }
        try {
            @Nullable Node[] fresh = target;
            if (fresh == null) {
                int length = bestLength();
                if (length == table.length()) {
                    return false;
                }
                if (Math.max(length, table.length()) <= MOVED_AT_ONCE) {
                    table.replaceSegments(length, Math.max(1, length / LEAST_BUCKETS_IN_A_SEGMENT), true);
                    return true;
                }
                fresh = new Node[Math.max(length, MOVED_AT_ONCE)];
                moved = 0;
                target = fresh;
            }
            table.move(table.segments()[moved], fresh);
            if (++moved == MOST_SEGMENTS) {
                table.movedTo(fresh);
                target = null;
            }
            return true;
        } finally {
            unlock();
        }
    }

    /** One full segment is reason enough to grow, unless the keys are so uneven that the table is mostly empty. */
    private int bestLength() {
        Segment[] segments = table.segments();
        long total = 0;
        long fullest = 0;
        for (Segment segment : segments) {
            total += segment.count;
            fullest = Math.max(fullest, segment.count);
        }
        int length = table.length();
        if (fullest >= mostNodes(length) / segments.length && total >= mostNodes(length) / 2) {
            return length == LONGEST_ARRAY ? length : 2 * length;
        }
        // By the fullest, because expiry and removeAll() empty one segment after another.
        long even = fullest * segments.length;
        return even < length / 8 ? Math.max(Table.BLOCK, 8 * Integer.highestOneBit((int) even)) : length;
    }
}
