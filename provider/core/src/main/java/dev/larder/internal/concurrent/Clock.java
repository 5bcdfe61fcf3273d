package dev.larder.internal.concurrent;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A time in nanoseconds, from zero up, read no more exactly than each purpose needs. */
public final class Clock {
    /** Within this distance of a deadline, even the coarse ticker reads the clock. */
    private static final long NEAR_NANOS = 1_000_000_000;

    private final @Nullable LongSupplier custom;
    private final long origin;
    private final long start;
    private final boolean coarse;

    private Clock(@Nullable LongSupplier custom, boolean coarse) {
        this.custom = custom;
        this.coarse = coarse;
        origin = custom == null ? 0 : custom.getAsLong();
        start = 0;
    }

    private Clock(Clock other, long start) {
        custom = other.custom;
        origin = other.origin;
        coarse = other.coarse;
        this.start = start;
    }

    public static Clock system() {
        return new Clock(null, false);
    }

    /** The system's clock, which is not read while a deadline is far off. */
    public static Clock coarse() {
        return new Clock(null, true);
    }

    /** Counts from the supplier's present answer. */
    public static Clock custom(LongSupplier nanos) {
        return new Clock(nanos, false);
    }

    /** A clock on the same source that shows this time now, for a store whose time goes on from an earlier run. */
    public Clock startingAt(long now) {
        return new Clock(this, start + now - exact());
    }

    /** Whether reading this clock runs users' code. */
    public boolean isCustom() {
        return custom != null;
    }

    public long exact() {
        return start + (custom == null ? SystemTime.exact() : Math.max(0, custom.getAsLong() - origin));
    }

    /** A time no later than now, for stamps that may overstate an age. */
    public long lagging() {
        return custom == null ? start + SystemTime.lagging() : exact();
    }

    /** The time to compare with this deadline. It is exact unless the clock is coarse and the deadline is far off. */
    public long against(long deadline) {
        if (coarse) {
            long time = lagging();
            if (deadline > time + NEAR_NANOS) {
                return time;
            }
        }
        return exact();
    }

    /** The time to which a lifetime of this length is added, to give a deadline. */
    public long startOf(long life) {
        return coarse && life > NEAR_NANOS ? lagging() : exact();
    }

    /** The sum of two times that are not negative, saturating. */
    public static long plus(long time, long duration) {
        long sum = time + duration;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }
}
