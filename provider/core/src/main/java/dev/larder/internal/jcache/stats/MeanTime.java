package dev.larder.internal.jcache.stats;

import java.util.concurrent.ThreadLocalRandom;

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

    // Guarded by the monitor, which only sampled or slow operations take.
    private long nanos;
    private long operations;
    private int samples;

    /** Read without the monitor, which only moves the moment at which a change applies. */
    private int odds = 1;

    long start() {
        return (ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0 ? System.nanoTime() | 1 : NOT_TIMED;
    }

    public void stop(long start, int count) {
        if (start != NOT_TIMED && count > 0) {
            record(Math.max(1, System.nanoTime() - start), count);
        }
    }

    private synchronized void record(long duration, int count) {
        int weight = odds;
        nanos += duration * weight;
        operations += (long) count * weight;
        if (duration >= SLOW_NANOS) {
            odds = 1;
        } else if (weight < LONGEST_ODDS && ++samples >= SAMPLES_FOR_A_STEP) {
            samples = 0;
            odds = 2 * weight;
        }
    }

    synchronized long totalNanos() {
        return nanos;
    }

    synchronized float micros() {
        return operations == 0 ? 0 : (float) ((double) nanos / 1000.0 / (double) operations);
    }

    synchronized void clear() {
        nanos = 0;
        operations = 0;
        odds = 1;
        samples = 0;
    }
}
