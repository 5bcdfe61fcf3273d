package dev.larder.internal.concurrent;

import dev.larder.Ticker;
import org.jspecify.annotations.Nullable;

/** A cache's time in nanoseconds, from zero up, read no more exactly than each purpose needs. */
public final class Clock {
    /** Within this distance of a deadline, even the coarse ticker reads the clock. */
    private static final long NEAR_NANOS = 1_000_000_000;

    private final @Nullable Ticker custom;
    private final long origin;
    private final long start;
    private final boolean coarse;

    public Clock(Ticker ticker) {
        coarse = ticker.equals(Ticker.coarse());
        custom = coarse || ticker.equals(Ticker.system()) ? null : ticker;
        origin = custom == null ? 0 : custom.nanos();
        start = 0;
    }

    private Clock(Clock other, long start) {
        custom = other.custom;
        origin = other.origin;
        coarse = other.coarse;
        this.start = start;
    }

    /** A clock on the same ticker that shows this time now, for a store whose time goes on from an earlier run. */
    public Clock startingAt(long now) {
        return new Clock(this, start + now - exact());
    }

    /** Whether reading this clock runs users' code. */
    public boolean isCustom() {
        return custom != null;
    }

    public long exact() {
        return start + (custom == null ? SystemTime.exact() : Math.max(0, custom.nanos() - origin));
    }

    /** A time no later than now, for stamps that may overstate an age. */
    public long lagging() {
        return custom == null ? start + SystemTime.lagging() : exact();
    }

    /** The time to hold a deadline against. */
    public long against(long deadline) {
        if (coarse) {
            long time = lagging();
            if (deadline > time + NEAR_NANOS) {
                return time;
            }
        }
        return exact();
    }

    /** The time from which to count a life. */
    public long startOf(long life) {
        return coarse && life > NEAR_NANOS ? lagging() : exact();
    }

    /** The sum of two times that are not negative, saturating. */
    public static long plus(long time, long duration) {
        long sum = time + duration;
        return sum < 0 ? Long.MAX_VALUE : sum;
    }
}
