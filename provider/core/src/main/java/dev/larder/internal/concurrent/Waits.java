package dev.larder.internal.concurrent;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Every wait that users' code can prolong: for a key, a load, a lease or a listener.
 *
 * <p>Waiting parks, so it pins no virtual thread, and a {@link ForkJoinPool} replaces a worker that waits. A wait
 * can name the thread that it depends on, across all caches. One wait in a cycle of those is ended, so
 * callbacks that wait for each other never hang.
 *
 * <p>Threads that wait for equal subjects stand in a line. The first also looks again at short intervals, so a missed
 * wake-up costs time and nothing else, and it wakes the next when it leaves. The others look the more rarely the
 * further back they joined, so thousands of them cost little. Those in one line should thus wait for the same thing.
 */
public final class Waits {
    /** Thread tokens fit these bits. No thread has a token below 3, and no two live threads have the same. */
    public static final int TOKEN_BITS = ThreadTokens.BITS;

    /** The token of no thread. */
    public static final int NOBODY = 0;

    public static final long UNLIMITED = Long.MAX_VALUE;

    private static final long FIRST_NAP = 1_000_000;
    private static final long LONGEST_NAP = 32_000_000;

    /** An interrupt ends only a wait that lasts, so that brief contention does not fail an interrupted thread's call. */
    private static final long INTERRUPT_GRACE = 50_000_000;

    /** The waits that name a blocker. */
    private static final ConcurrentMap<Integer, Wait> BY_THREAD = new ConcurrentHashMap<>();

    private enum Outcome {
        DONE,
        TIMED_OUT,
        INTERRUPTED,
        DEADLOCKED
    }

    static {
        Handles.initialize(Outcome.class);
    }

    private Waits() {}

    public static int currentThread() {
        return ThreadTokens.current();
    }

    /**
     * Waits until {@code done} holds.
     *
     * @throws WaitException after an interrupt, or if the blocking thread waits for this one
     */
    public static void await(Object subject, IntSupplier blocker, BooleanSupplier done) throws WaitException {
        isDone(new Wait(subject, blocker, false, done, UNLIMITED).run());
    }

    /** Waits until {@code done} holds, but simply returns after an interrupt or if the blocking thread waits for this one. */
    public static void awaitUnlessNeeded(Object subject, IntSupplier blocker, BooleanSupplier done) {
        new Wait(subject, blocker, true, done, UNLIMITED).run();
    }

    /**
     * Waits until {@code done} holds or the time is up, and tells which.
     *
     * @throws WaitException after an interrupt
     */
    public static boolean awaitAtMost(Object subject, BooleanSupplier done, long nanos) throws WaitException {
        return isDone(new Wait(subject, null, false, done, nanos).run());
    }

    /** As {@link #awaitAtMost}, for clean-up that has to go on after an interrupt. */
    public static boolean awaitQuietly(Object subject, BooleanSupplier done, long nanos) {
        return new Wait(subject, null, false, done, nanos).run() == Outcome.DONE;
    }

    /**
     * Runs work that waits for something itself, once all who came earlier have run theirs. A crowd that would otherwise
     * be woken again and again thus sends one thread at a time. It fails as {@link #await} does.
     */
    public static void inTurn(Object subject, IntSupplier blocker, Runnable work) throws WaitException {
        Wait wait = new Wait(
                subject,
                blocker,
                false,
                () -> {
                    work.run();
                    return true;
                },
                UNLIMITED);
        wait.onlyWhenFirst = true;
        isDone(wait.run());
    }

    private static boolean isDone(Outcome outcome) throws WaitException {
        if (outcome == Outcome.INTERRUPTED || outcome == Outcome.DEADLOCKED) {
            throw new WaitException(outcome == Outcome.INTERRUPTED);
        }
        return outcome == Outcome.DONE;
    }

    /** Wakes the thread that has waited longest. */
    public static void wakeOne(Object subject) {
        wake(subject, false);
    }

    public static void wakeAll(Object subject) {
        wake(subject, true);
    }

    private static void wake(Object subject, boolean all) {
        try {
            WaitLine.wake(subject, all);
        } catch (VirtualMachineError noRoom) {
            // The caller has more to release, and the first in line looks again by itself.
        }
    }

    private static final class Wait extends WaitLine.Place implements ForkJoinPool.ManagedBlocker {
        private final int token = currentThread();
        private final Object subject;
        private final @Nullable IntSupplier blocker;

        /** Such a wait is the first to be ended in a cycle, because that fails no call. */
        private final boolean givesWay;

        private final BooleanSupplier done;
        private final long nanos;
        private final long start = System.nanoTime();
        private boolean onlyWhenFirst;
        private long nap = FIRST_NAP;
        private long interruptedAt = -1;
        private @Nullable Outcome outcome;

        Wait(Object subject, @Nullable IntSupplier blocker, boolean givesWay, BooleanSupplier done, long nanos) {
            this.subject = subject;
            this.blocker = blocker;
            this.givesWay = givesWay;
            this.done = done;
            this.nanos = nanos;
        }

        Outcome run() {
            try {
                join(subject);
                if (blocker != null) {
                    BY_THREAD.put(token, this);
                }
                // Most waits for a key end within one nap, and are not worth another thread to the pool.
                lookAndNap();
                if (outcome == null && thread instanceof ForkJoinWorkerThread) {
                    blockInPool();
                }
                return finish();
            } finally {
                over = true;
                try {
                    if (interruptedAt >= 0) {
                        thread.interrupt();
                    }
                    leave();
                    BY_THREAD.remove(token, this);
                } catch (VirtualMachineError noRoom) {
                    // The caller may hold what it waited for by now, and would not know to release it.
                }
            }
        }

        private void blockInPool() {
            try {
                ForkJoinPool.managedBlock(this);
            } catch (InterruptedException | RejectedExecutionException | OutOfMemoryError noSpareThread) {
                // The pool is stopping or cannot grow. That is no reason to fail the call, which waits all the same.
            }
        }

        @Override
        public boolean isReleasable() {
            return outcome != null;
        }

        @Override
        public boolean block() {
            finish();
            return true;
        }

        private Outcome finish() {
            while (outcome == null) {
                lookAndNap();
            }
            return outcome;
        }

        private void lookAndNap() {
            if (mayLook() && done.getAsBoolean()) {
                outcome = Outcome.DONE;
                return;
            }
            long waited = System.nanoTime() - start;
            if (Thread.interrupted() && interruptedAt < 0) {
                interruptedAt = waited;
            }
            if (interruptedAt >= 0 && waited - interruptedAt > INTERRUPT_GRACE) {
                outcome = Outcome.INTERRUPTED;
            } else if (waited >= nanos) {
                outcome = Outcome.TIMED_OUT;
            } else if (mustBreakCycle()) {
                outcome = Outcome.DEADLOCKED;
            } else {
                LockSupport.parkNanos(subject, Math.min(nextNap(), nanos - waited));
            }
        }

        private boolean mayLook() {
            if (onlyWhenFirst && distance() > 0) {
                return false;
            }
            if (onlyWhenFirst && interruptedAt >= 0) {
                // It is now for the work's own wait to heed.
                thread.interrupt();
            }
            return true;
        }

        private long nextNap() {
            int distance = interruptedAt < 0 ? distance() : 0;
            if (distance > 0) {
                return distance * LONGEST_NAP;
            }
            long next = nap;
            nap = Math.min(2 * nap, LONGEST_NAP);
            return next;
        }

        /** The wait that closes a cycle sees it first, and wakes the one that has to end. */
        private boolean mustBreakCycle() {
            List<Wait> cycle = cycle();
            Wait victim = this;
            for (Wait other : cycle) {
                victim = other.rank() > victim.rank() ? other : victim;
            }
            if (!equals(victim)) {
                LockSupport.unpark(victim.thread);
                return false;
            }
            // One look may mix moments. The same waits on a second look mean that none of these threads has moved.
            return !cycle.isEmpty() && cycle.equals(cycle());
        }

        private long rank() {
            return (givesWay ? 1L << Integer.SIZE : 0) + token;
        }

        private List<Wait> cycle() {
            List<Wait> path = new ArrayList<>();
            Wait wait = this;
            while (wait != null && wait.blocker != null && !wait.over && !path.contains(wait)) {
                path.add(wait);
                wait = BY_THREAD.get(wait.blocker.getAsInt());
            }
            return equals(wait) ? path : List.of();
        }
    }
}
