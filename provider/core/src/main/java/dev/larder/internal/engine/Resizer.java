package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * Decides the table's length, and moves the table to a new array. Each insertion or removal moves one segment, and the
 * background finishes what they leave. This object's lock is taken before a segment's, and is never waited for.
 */
final class Resizer extends SpinLock {
    /** Up to this many buckets the table is kept half empty for speed; beyond it, memory matters more. */
    private static final int SPARSE_BUCKETS = 1 << 19;

    /** An array up to this length is replaced in one step. */
    private static final int MOVED_AT_ONCE = 1 << 14;

    /** A longer array is left to the background to shrink, since allocating its successor takes milliseconds. */
    private static final int SHRUNK_BY_WRITERS = 1 << 20;

    private static final int LONGEST_ARRAY = 1 << 30;

    private final Table table;
    private volatile @Nullable Node @Nullable [] target;
    private int moved;

    Resizer(Table table) {
        this.table = table;
    }

    /** Whether a segment with so many nodes has its share of what an array of this length should hold. */
    static boolean isFull(int count, int length, int segmentBits) {
        return count >= mostNodes(length) >>> segmentBits;
    }

    /** True only now and then, because other segments may be full for a long time yet. */
    static boolean isSparse(int count, int length, int segmentBits) {
        return (count & (count - 1)) == 0
                && count < (length / 16) >>> segmentBits
                && length > (4 * Table.BLOCK) << segmentBits
                && length <= SHRUNK_BY_WRITERS;
    }

    private static int mostNodes(int length) {
        return length < SPARSE_BUCKETS ? length / 2 : length + length / 8;
    }

    boolean isBusy() {
        return target != null;
    }

    /** Leaves to the background what writers will not do soon. */
    void tick() {
        if (isBusy() || (table.length() > MOVED_AT_ONCE && bestLength() < table.length())) {
            Background.execute(this::finish);
        }
    }

    void finish() {
        for (boolean more = true; more; ) {
            more = step();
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
                fresh = new Node[length];
                moved = 0;
                target = fresh;
            }
            boolean atOnce = Math.max(table.length(), fresh.length) <= MOVED_AT_ONCE;
            do {
                table.move(moved, fresh);
            } while (++moved < table.segmentCount() && atOnce);
            if (moved == table.segmentCount()) {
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
        int segments = table.segmentCount();
        long total = 0;
        long fullest = 0;
        for (int index = 0; index < segments; index++) {
            int count = table.segment(index).count;
            total += count;
            fullest = Math.max(fullest, count);
        }
        int length = table.length();
        if (fullest >= mostNodes(length) / segments && total >= mostNodes(length) / 2) {
            return length == LONGEST_ARRAY ? length : 2 * length;
        }
        // By the fullest, because expiry and removeAll() empty one segment after another.
        long even = fullest * segments;
        return even < length / 8 ? Math.max(Table.BLOCK * segments, 8 * Integer.highestOneBit((int) even)) : length;
    }
}
