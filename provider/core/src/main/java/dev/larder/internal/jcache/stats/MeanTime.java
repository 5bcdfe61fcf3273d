package dev.larder.internal.jcache.stats;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * The mean duration of a kind of operation, from a sample, because reading the clock costs more than most operations.
 *
 * <p>Every operation is timed at first, and ever fewer as samples add up. Each sample stands for as many operations as
 * its odds say, so the slow first ones do not count for too much.
 */
public final class MeanTime {
    static final long NOT_TIMED = 0;

    private static final int SAMPLES_FOR_A_STEP = 256;
    private static final int LONGEST_ODDS = 512;

    /** Beside an operation this slow the clock costs nothing, so every one is timed. */
    private static final long SLOW_NANOS = 100_000;

    private final LongAdder nanos = new LongAdder();
    private final LongAdder operations = new LongAdder();

    // Races on these two only move the moment at which the odds change.
    private int odds = 1;
    private int samples;

    long start() {
        return (ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0 ? System.nanoTime() | 1 : NOT_TIMED;
    }

    public void stop(long start, int count) {
        if (start != NOT_TIMED && count > 0) {
            record(Math.max(1, System.nanoTime() - start), count);
        }
    }

    private void record(long duration, int count) {
        int weight = odds;
        nanos.add(duration * weight);
        operations.add((long) count * weight);
        if (duration >= SLOW_NANOS) {
            odds = 1;
        } else if (weight < LONGEST_ODDS && ++samples >= SAMPLES_FOR_A_STEP) {
            samples = 0;
            odds = 2 * weight;
        }
    }

    long totalNanos() {
        return nanos.sum();
    }

    float micros() {
        long count = operations.sum();
        return count == 0 ? 0 : (float) (nanos.sum() / 1000.0 / (double) count);
    }

    void clear() {
        nanos.reset();
        operations.reset();
        odds = 1;
        samples = 0;
    }
}
