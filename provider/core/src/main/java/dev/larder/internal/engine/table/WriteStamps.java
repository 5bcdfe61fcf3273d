package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Clock;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Makes the one number that is both an entry's version and its time of writing: whole milliseconds in the high bits,
 * rounded down, and a sequence in the low 20.
 *
 * <p>Stamps rise for each key, which needs no shared counter. Sessions have to order writes of different keys too, so
 * from the first {@link #mark} on all stamps come from one counter, in the upper half of their millisecond.
 */
public final class WriteStamps {
    private static final int SEQUENCE_BITS = 20;
    private static final long UPPER_HALF = 1L << (SEQUENCE_BITS - 1);
    private static final long MILLISECOND = 1_000_000;

    private final AtomicLong latest = new AtomicLong();
    private volatile boolean ordered;

    public long after(long previous, long now) {
        long stamp = Math.max(previous + 1, (now / MILLISECOND) << SEQUENCE_BITS);
        return ordered ? inOrder(stamp) : stamp;
    }

    private long inOrder(long least) {
        return latest.accumulateAndGet(least | UPPER_HALF, (last, floor) -> Math.max(last + 1, floor));
    }

    public long mark(Clock clock) {
        ordered = true;
        return after(0, clock.exact());
    }

    public static long age(long stamp, long now) {
        return Math.max(0, now - time(stamp));
    }

    public static long time(long stamp) {
        return (stamp >> SEQUENCE_BITS) * MILLISECOND;
    }
}
