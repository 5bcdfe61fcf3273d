package dev.larder.internal.concurrent;

import java.util.concurrent.locks.LockSupport;

/**
 * The JVM's clock, counted from this class's start, in an exact and a lagging form.
 *
 * <p>Invariant: the lagging time is never ahead of the exact one. While it is read often, a background thread updates
 * it every millisecond. At other times it is the exact time.
 */
final class SystemTime {
    private static final long ORIGIN = System.nanoTime();
    private static final long NOT_KEPT = -1;
    private static final long STEP_NANOS = 1_000_000;
    private static final int STEPS_IN_A_SHIFT = 1000;
    private static final int BUSY_READS = 1024;
    private static final long BUSY_WINDOW_NANOS = 2_000_000;

    private static volatile boolean keeperRuns;
    private static volatile long kept = NOT_KEPT;

    // Races on these two only move the moment at which the keeper starts.
    private static int reads;
    private static long windowStart;

    private SystemTime() {}

    static long exact() {
        return System.nanoTime() - ORIGIN;
    }

    static long lagging() {
        long time = kept;
        return time != NOT_KEPT ? time : exactAndCount();
    }

    private static long exactAndCount() {
        long time = exact();
        if (++reads >= BUSY_READS) {
            if (time - windowStart < BUSY_WINDOW_NANOS && claimKeeper()) {
                try {
                    Background.execute(SystemTime::keep);
                } catch (VirtualMachineError noRoom) {
                    keeperRuns = false;
                }
            }
            reads = 0;
            windowStart = time;
        }
        return time;
    }

    private static synchronized boolean claimKeeper() {
        boolean free = !keeperRuns;
        if (free) {
            keeperRuns = true;
        }
        return free;
    }

    private static void keep() {
        try {
            for (int step = 0; step < STEPS_IN_A_SHIFT && Background.isInUse(); step++) {
                kept = exact();
                LockSupport.parkNanos(STEP_NANOS);
            }
        } finally {
            kept = NOT_KEPT;
            keeperRuns = false;
        }
    }
}
