package dev.larder.internal.concurrent;

import dev.larder.internal.store.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Every wait that users' code can prolong: for a key, a load, a lease or a listener.
 *
 * <p>Waiting parks, so it pins no virtual thread. Each wait names the thread that it depends on, across all caches, and
 * one wait in a cycle is ended, so callbacks that wait for each other never hang. A waiter also looks again at growing
 * intervals, so a missed wake-up costs time and nothing else.
 */
public final class Waits {
    /** Thread tokens fit these bits. No thread has a token below 3, and no two live threads have the same. */
    public static final int TOKEN_BITS = ThreadTokens.BITS;

    /** The token of no thread. */
    public static final int NOBODY = 0;

    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final long FIRST_NAP = 1_000_000;
    private static final long LONGEST_NAP = 64_000_000;

    /** An interrupt ends only a wait that lasts, so that brief contention does not fail an interrupted thread's call. */
    private static final long INTERRUPT_GRACE = 50_000_000;

    private static final ConcurrentMap<Integer, Wait> BY_THREAD = new ConcurrentHashMap<>();

    /** Each set is touched only inside the map's compute methods. */
    private static final ConcurrentMap<Object, Set<Thread>> BY_SUBJECT = new ConcurrentHashMap<>();

    /** A wait that gives way is ended first in a cycle, and without an error. */
    private static final class Wait {
        final int waiter = currentThread();
        final IntSupplier blocker;
        final boolean givesWay;

        Wait(IntSupplier blocker, boolean givesWay) {
            this.blocker = blocker;
            this.givesWay = givesWay;
        }

        long rank() {
            return (givesWay ? 1L << Integer.SIZE : 0) + waiter;
        }
    }

    private Waits() {}

    public static int currentThread() {
        return ThreadTokens.current();
    }

    /**
     * Waits until {@code done} holds.
     *
     * @throws StoreException after an interrupt, or if the blocking thread waits for this one
     */
    public static void await(Object subject, IntSupplier blocker, BooleanSupplier done) {
        park(subject, new Wait(blocker, false), done, UNLIMITED);
    }

    /** As {@link #await}, but simply returns after an interrupt, or if the blocking thread waits for this one. */
    public static void awaitUnlessNeeded(Object subject, IntSupplier blocker, BooleanSupplier done) {
        parkQuietly(subject, new Wait(blocker, true), done, UNLIMITED);
    }

    /** Waits until {@code done} holds or the time is up, and tells which. */
    public static boolean awaitAtMost(Object subject, BooleanSupplier done, long nanos) {
        return park(subject, new Wait(() -> NOBODY, false), done, nanos);
    }

    /** As {@link #awaitAtMost}, for clean-up that has to go on after an interrupt. */
    public static boolean awaitQuietly(Object subject, BooleanSupplier done, long nanos) {
        return parkQuietly(subject, new Wait(() -> NOBODY, false), done, nanos);
    }

    private static boolean parkQuietly(Object subject, Wait wait, BooleanSupplier done, long nanos) {
        try {
            return park(subject, wait, done, nanos);
        } catch (StoreException interrupted) {
            return false;
        }
    }

    public static void wakeOne(Object subject) {
        wake(subject, 1);
    }

    public static void wakeAll(Object subject) {
        wake(subject, Integer.MAX_VALUE);
    }

    private static void wake(Object subject, int most) {
        List<Thread> sleepers = new ArrayList<>();
        BY_SUBJECT.computeIfPresent(subject, (same, threads) -> {
            for (Iterator<Thread> each = threads.iterator(); each.hasNext() && sleepers.size() < most; ) {
                sleepers.add(each.next());
            }
            return threads;
        });
        sleepers.forEach(LockSupport::unpark);
    }

    private static boolean park(Object subject, Wait wait, BooleanSupplier done, long nanos) {
        Thread self = Thread.currentThread();
        BY_SUBJECT.compute(subject, (same, threads) -> {
            Set<Thread> joined = threads == null ? new LinkedHashSet<>() : threads;
            joined.add(self);
            return joined;
        });
        BY_THREAD.put(wait.waiter, wait);
        long start = System.nanoTime();
        long interruptedAt = -1;
        try {
            for (long nap = FIRST_NAP; !done.getAsBoolean(); nap = Math.min(2 * nap, LONGEST_NAP)) {
                long waited = System.nanoTime() - start;
                if (Thread.interrupted() && interruptedAt < 0) {
                    interruptedAt = waited;
                }
                if (interruptedAt >= 0 && waited - interruptedAt > INTERRUPT_GRACE) {
                    throw StoreException.failure(
                            "was interrupted while it waited for another thread. Call again once the interrupt is handled.",
                            new InterruptedException());
                }
                if (waited >= nanos || mustBreakCycle(wait)) {
                    return false;
                }
                LockSupport.parkNanos(subject, Math.min(nap, nanos - waited));
            }
            return true;
        } finally {
            BY_THREAD.remove(wait.waiter);
            BY_SUBJECT.computeIfPresent(subject, (same, threads) -> {
                threads.remove(self);
                return threads.isEmpty() ? null : threads;
            });
            if (interruptedAt >= 0) {
                self.interrupt();
            }
        }
    }

    private static boolean mustBreakCycle(Wait wait) {
        List<Wait> cycle = cycleThrough(wait);
        // One look may mix moments. The same waits on a second look mean that none of these threads has moved.
        if (cycle.isEmpty()
                || cycle.stream().anyMatch(other -> other.rank() > wait.rank())
                || !cycle.equals(cycleThrough(wait))) {
            return false;
        }
        if (wait.givesWay) {
            return true;
        }
        throw StoreException.failure(
                "found callbacks on several threads that wait for each other's keys, and ended this call to free them."
                        + " Let loaders, writers, processors and listeners use other keys in one order.",
                null);
    }

    private static List<Wait> cycleThrough(Wait start) {
        List<Wait> path = new ArrayList<>();
        Wait wait = start;
        while (wait != null && !path.contains(wait)) {
            path.add(wait);
            wait = BY_THREAD.get(wait.blocker.getAsInt());
        }
        return start.equals(wait) ? path : List.of();
    }
}
