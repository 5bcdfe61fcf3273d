package dev.larder.internal.engine;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The counter whose value a use writes into its node.
 *
 * <p>While one thread at a time uses the cache, it counts every use, and the order is exact. Once spot checks keep
 * finding different threads, the counter is shared: it moves only with insertions, and a use writes only a changed
 * value, so hot entries do not bounce between cores. Uses then tie for about 1/500 of the cache's turnover.
 *
 * <p>Nothing here is atomic. A thread that was paused in mid-count can set the counter back, and the next spot check or
 * step puts that right.
 */
final class Recency {
    private static final int USES_BETWEEN_CHECKS = 128;
    private static final int MOST_HANDOVERS = 16;
    private static final int STEPS_IN_A_TURNOVER = 512;

    /** Ties are spread over one step by hash, so that no range of uses is too dense to split. */
    private static final int STEP = 256;

    /** The last use while the order is exact, and the negated start of the current step while the counter is shared. */
    private long now;

    private final AtomicLong highest = new AtomicLong();
    private long lastThread;
    private int handovers;

    void use(Node node) {
        long last = now;
        if (last >= 0) {
            long use = last + 1;
            now = use;
            node.used = use;
            if ((use & (USES_BETWEEN_CHECKS - 1)) == 0) {
                spotCheck(use);
            }
        } else if (node.used < -last) {
            node.used = ((node.hash >>> 4) & (STEP - 1)) - last;
        }
    }

    private void spotCheck(long use) {
        long thread = Thread.currentThread().getId();
        if (thread != lastThread) {
            lastThread = thread;
            handovers++;
        }
        if (handovers > MOST_HANDOVERS) {
            now = -step();
        } else if (use > highest.getPlain()) {
            highest.setRelease(use);
        } else {
            now = step();
        }
    }

    /** A value above every use so far. */
    private long step() {
        long seen = Math.abs(now);
        return highest.updateAndGet(before -> Math.max(before, seen) + STEP);
    }

    void inserted(Occupancy occupancy) {
        if (now < 0) {
            int odds = Integer.highestOneBit((int) (occupancy.entries() / STEPS_IN_A_TURNOVER) | 1);
            if ((ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0) {
                now = -step();
            }
        }
    }

    /** A value that every use so far is at or below, and every later use above. */
    long fence() {
        // In this order, so that a look from the background never finds a single user's counter set back.
        long floor = highest.get();
        long last = now;
        if (last >= floor) {
            return last;
        }
        long next = step();
        now = last < 0 ? -next : next;
        return next - 1;
    }

    /** Forgets past handovers, so that a cache that is down to one thread gets the exact order back. */
    void relax() {
        handovers = 0;
        if (now < 0) {
            now = step();
        }
    }
}
