package dev.larder.internal.sizing;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Counts reads with no atomic instruction but one for each batch.
 *
 * <p>Exact unless two threads use one stripe at the same moment. A cell holds less than a batch, so that is the most
 * that one such race can cost, even if the loser was descheduled in the middle of it.
 */
final class ReadCounter {
    private static final int BATCH = 2048;
    private static final int INTS_PER_CACHE_LINE = 16;
    private static final int STRIPES =
            Math.min(64, Integer.highestOneBit(Runtime.getRuntime().availableProcessors()) * 8);

    private final AtomicLong inBatches = new AtomicLong();

    /** The first line is left empty, since it holds the array's length, which every thread loads. */
    private int @Nullable [] cells;

    /** Returns whether this read ended a batch. */
    boolean increment() {
        int[] counts = cells;
        if (counts == null) {
            counts = new int[(STRIPES + 2) * INTS_PER_CACHE_LINE];
            cells = counts;
        }
        int cell = ((threadId() & (STRIPES - 1)) + 1) * INTS_PER_CACHE_LINE;
        int count = counts[cell] + 1;
        if (count < BATCH) {
            counts[cell] = count;
            return false;
        }
        counts[cell] = 0;
        inBatches.addAndGet(BATCH);
        return true;
    }

    void add(int count) {
        inBatches.addAndGet(count);
    }

    @SuppressWarnings("deprecation") // Its successor needs Java 19.
    private static int threadId() {
        return (int) Thread.currentThread().getId();
    }

    /** The count without the unfinished batches, which would take a visit to every thread's cache line. */
    long atLeast() {
        return inBatches.get();
    }

    long sum() {
        long sum = inBatches.get();
        int[] counts = cells;
        for (int cell = 0; counts != null && cell < counts.length; cell += INTS_PER_CACHE_LINE) {
            sum += counts[cell];
        }
        return sum;
    }

    void clear() {
        cells = null;
        inBatches.set(0);
    }
}
