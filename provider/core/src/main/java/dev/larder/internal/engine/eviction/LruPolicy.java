package dev.larder.internal.engine.eviction;

import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Strict LRU. A use writes a counter into its node, and {@link LruQueue} finds the lowest.
 *
 * <p>While one thread at a time uses the cache, it counts every use, and the order is exact. Once spot checks keep
 * finding different threads, the counter is shared: it moves only with insertions, and a use writes only a changed
 * value, so hot entries do not bounce between cores. Uses then tie for about 1/500 of the cache's turnover. In a large cache an
 * entry that is still among the youngest sixteenth keeps its place, which spares most hits the write.
 *
 * <p>Nothing here is atomic. A thread that was paused in mid-count can set the counter back, and the next spot check or
 * step puts that right.
 */
public final class LruPolicy implements Policy {
    private static final int USES_BETWEEN_CHECKS = 128;
    private static final int MOST_HANDOVERS = 16;
    private static final int STEPS_IN_A_TURNOVER = 512;

    /** Ties are spread over one step by hash, so that no range of uses is too dense to split. */
    private static final int STEP = 256;

    private static final int LEAST_ENTRIES_FOR_SLACK = 4096;
    private static final int SLACK = STEP * STEPS_IN_A_TURNOVER / 16;

    /** The last use while the order is exact, and the negated start of the current step while the counter is shared. */
    private long now;

    /** While the counter is shared, a use moves only an entry whose last use is before this. */
    private long youngFrom;

    private final AtomicLong highest = new AtomicLong();
    private final Occupancy occupancy;
    private final LruQueue queue;
    private long lastThread;
    private int handovers;

    public LruPolicy(Table table, Occupancy occupancy) {
        this.occupancy = occupancy;
        queue = new LruQueue(table, this::fence, occupancy);
    }

    @Override
    public void onUse(Node node) {
        long last = now;
        if (last >= 0) {
            long use = last + 1;
            now = use;
            if ((use & (USES_BETWEEN_CHECKS - 1)) == 0) {
                spotCheck(node, use);
            } else {
                node.usage = use;
            }
        } else if (node.usage < youngFrom) {
            useInStep(node, -last);
        }
    }

    private void useInStep(Node node, long step) {
        long before = node.usage;
        int tie = (node.hash >>> 4) & (STEP - 1);
        node.usage = step + tie;
        if ((tie & (USES_BETWEEN_CHECKS - 1)) == 0) {
            queue.noteUses(before, USES_BETWEEN_CHECKS);
        }
    }

    private void spotCheck(Node node, long use) {
        long before = node.usage;
        node.usage = use;
        long thread = Thread.currentThread().getId();
        if (thread != lastThread) {
            lastThread = thread;
            handovers++;
        }
        if (handovers > MOST_HANDOVERS) {
            share(step());
        } else if (use > highest.getPlain()) {
            highest.setRelease(use);
        } else {
            now = step();
        }
        queue.noteUses(before, USES_BETWEEN_CHECKS);
    }

    private void share(long step) {
        youngFrom = occupancy.entries() < LEAST_ENTRIES_FOR_SLACK ? step : Math.max(1, step - SLACK);
        now = -step;
    }

    /** A value above every use so far. */
    private long step() {
        long seen = Math.abs(now);
        while (true) {
            long before = highest.get();
            long next = Math.max(before, seen) + STEP;
            if (highest.compareAndSet(before, next)) {
                return next;
            }
        }
    }

    @Override
    public void onInsert(Node node) {
        long last = now;
        if (last >= 0) {
            onUse(node);
        } else {
            useInStep(node, -last);
            int odds = Integer.highestOneBit((int) (occupancy.entries() / STEPS_IN_A_TURNOVER) | 1);
            if ((ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0) {
                share(step());
            }
        }
    }

    /** A value that every use so far is at or below, and every later use above. */
    private long fence() {
        // In this order, so that a look from the background never finds a single user's counter set back.
        long floor = highest.get();
        long last = now;
        if (last >= floor) {
            return last;
        }
        long next = step();
        if (last < 0) {
            share(next);
        } else {
            now = next;
        }
        return next - 1;
    }

    @Override
    public void onLeaseLapse(Node node) {
        queue.restore(node);
    }

    @Override
    public SpinLock lock() {
        return queue;
    }

    @Override
    public @Nullable Node holdVictim(@Nullable Node written) {
        return queue.holdVictim();
    }

    @Override
    public void reset() {
        queue.reset();
    }

    @Override
    public boolean needsPreparing(boolean urgently) {
        return occupancy.entries() > LruBatch.SMALL && !(urgently && queue.isPrepared());
    }

    @Override
    public boolean prepare() {
        return queue.prepare();
    }

    @Override
    public void tick(boolean idle) {
        // A cache that is down to one thread gets the exact order back.
        handovers = 0;
        if (now < 0) {
            now = step();
        }
        // The queue would keep the keys of entries that have gone, and be useless by the time it is needed.
        if (idle && queue.tryLock()) {
            try {
                queue.reset();
            } finally {
                queue.unlock();
            }
        }
    }
}
