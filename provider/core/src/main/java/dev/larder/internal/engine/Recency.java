package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The counter whose value a use writes into its node.
 *
 * <p>While one thread at a time uses the cache, it counts every use, and the order is exact. Once the turn passes
 * between threads often, the counter is shared: it moves only with insertions, and a use writes only a changed value,
 * so hot entries do not bounce between cores. Uses then tie for about 1/500 of the cache's turnover.
 */
final class Recency {
    private static final VarHandle TURN = Handles.field(MethodHandles.lookup(), "turn", Turn.class);
    private static final long SHARED = -1;
    private static final long NOBODY = -2;
    private static final int MOST_HANDOVERS = 64;
    private static final int STEPS_IN_A_TURNOVER = 512;

    /** Ties are spread over one step by hash, so that no range of uses is too dense to split. */
    private static final int STEP = 256;

    /** Each turn has a counter of its own, so a thread that was paused in mid-count cannot set the next one back. */
    private static final class Turn {
        private static final VarHandle NOW = Handles.field(MethodHandles.lookup(), "now", long.class);

        final long thread;
        final int handovers;
        long now;

        Turn(long thread, int handovers, long now) {
            this.thread = thread;
            this.handovers = handovers;
            this.now = now;
        }

        long step() {
            return (long) NOW.getAndAdd(this, (long) STEP) + STEP;
        }
    }

    @SuppressWarnings("FieldCanBeFinal") // Replaced through its handle.
    private Turn turn = new Turn(NOBODY, 0, 0);

    void use(Node node) {
        Turn current = turn;
        if (current.thread == Thread.currentThread().getId()) {
            node.used = ++current.now;
        } else if (current.thread != SHARED) {
            takeTurn(current, node);
        } else if (node.used < current.now) {
            node.used = current.now + ((node.hash >>> 4) & (STEP - 1));
        }
    }

    private void takeTurn(Turn last, Node node) {
        long thread = last.handovers < MOST_HANDOVERS ? Thread.currentThread().getId() : SHARED;
        node.used = follow(last, thread, last.handovers + 1);
    }

    private long follow(Turn last, long thread, int handovers) {
        Turn next = new Turn(thread, handovers, last.now + STEP);
        if (TURN.compareAndSet(this, last, next)) {
            // The last turn went on counting for as long as this thread took to get here.
            next.now = Math.max(next.now, last.now + STEP);
        }
        return next.now;
    }

    void inserted(long entries) {
        Turn current = turn;
        if (current.thread == SHARED) {
            int odds = Integer.highestOneBit((int) (entries / STEPS_IN_A_TURNOVER) | 1);
            if ((ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0) {
                current.step();
            }
        }
    }

    /** A value that every use so far is at or below, and every later use above. */
    long fence() {
        Turn current = (Turn) TURN.getVolatile(this);
        return current.thread == SHARED ? current.step() - 1 : current.now;
    }

    /** Forgets past handovers, so that a cache that is down to one thread gets the exact order back. */
    void relax() {
        Turn last = (Turn) TURN.getVolatile(this);
        if (last.handovers > MOST_HANDOVERS / 2) {
            follow(last, NOBODY, 0);
        }
    }
}
