package dev.larder.internal.concurrent;

import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Threads that take tasks from one queue. The JDK's pools allocate for each task, and lose it if no thread can start.
 *
 * <p>Invariant: while a task waits and the pool may grow, one worker is on its way to the queue, and only one. When it
 * takes a task it calls the next. So a task never waits for a blocked one, yet a burst of short tasks starts few
 * threads. If no thread could be started, the timer tries again. This object's monitor guards all fields.
 */
final class WorkerPool {
    static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private static final int SPARE_TASKS = 1024;
    private static final long IDLE_MILLIS = 150;
    private static final long HESITATION_NANOS = 250_000;
    private static final int MOST_HESITATIONS = 20;
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final ThreadFactory factory;
    private final int mostThreads;

    /** A ring in which each task is followed by its context class loader. */
    private @Nullable Object[] ring = new Object[2 * SPARE_TASKS];

    private long added;
    private long taken;
    private int threads;
    private int idle;
    private boolean workerOnItsWay;

    WorkerPool(ThreadFactory factory, int mostThreads) {
        this.factory = factory;
        this.mostThreads = mostThreads;
    }

    synchronized void execute(@Nullable ClassLoader loader, Runnable work) {
        if (2 * (added - taken) == ring.length) {
            resize(2 * ring.length);
        }
        int place = placeOf(added, ring);
        ring[place] = work;
        ring[place + 1] = loader;
        added++;
        try {
            findWorker();
        } catch (Throwable noThread) {
            // The task has been accepted. The timer tries again, and reports a failure that lasts.
        }
    }

    private static int placeOf(long task, @Nullable Object[] ring) {
        return (int) (2 * task) & (ring.length - 1);
    }

    private void resize(int length) {
        @Nullable Object[] resized = new Object[length];
        for (long task = taken; task < added; task++) {
            System.arraycopy(ring, placeOf(task, ring), resized, placeOf(task, resized), 2);
        }
        ring = resized;
    }

    synchronized boolean hasWaitingWork() {
        return taken < added;
    }

    /** Wakes or starts a worker if a task needs one. A thread that cannot be started leaves the pool as it was. */
    synchronized void findWorker() {
        if (workerOnItsWay || taken == added) {
            return;
        }
        if (idle > 0) {
            notify();
            workerOnItsWay = true;
        } else if (threads < mostThreads) {
            Thread thread = factory.newThread(new Worker(threads >= PROCESSORS));
            thread.setName("larder-worker-".concat(Integer.toString(NAMES.incrementAndGet())));
            thread.start();
            threads++;
            workerOnItsWay = true;
        }
    }

    private synchronized long taken() {
        return taken;
    }

    private final class Worker implements Runnable {
        private final boolean beyondProcessors;
        private boolean arrived;
        private boolean retired;

        Worker(boolean beyondProcessors) {
            this.beyondProcessors = beyondProcessors;
        }

        @Override
        public void run() {
            while (!retired) {
                try {
                    runNext();
                } catch (Throwable failure) {
                    Background.report(failure);
                }
            }
        }

        private void runNext() {
            if (!arrived && beyondProcessors) {
                hesitate();
            }
            Thread.interrupted();
            try {
                Runnable work = takeOrRetire();
                if (work != null) {
                    work.run();
                }
            } finally {
                Thread.currentThread().setContextClassLoader(null);
            }
        }

        /** One more thread is no help while the others are getting through the queue, so it holds back for a moment. */
        private void hesitate() {
            long before = -1;
            for (int round = 0; round < MOST_HESITATIONS && hasWaitingWork() && before != taken(); round++) {
                before = taken();
                LockSupport.parkNanos(HESITATION_NANOS);
            }
        }

        private @Nullable Runnable takeOrRetire() {
            synchronized (WorkerPool.this) {
                if (!arrived) {
                    arrived = true;
                    workerOnItsWay = false;
                }
                if (taken == added && !awaitWork()) {
                    retired = true;
                    threads--;
                    if (ring.length > 2 * SPARE_TASKS) {
                        resize(2 * SPARE_TASKS);
                    }
                    return null;
                }
                int place = placeOf(taken, ring);
                Runnable work = (Runnable) Objects.requireNonNull(ring[place]);
                Thread.currentThread().setContextClassLoader((ClassLoader) ring[place + 1]);
                ring[place] = null;
                ring[place + 1] = null;
                taken++;
                try {
                    findWorker();
                } catch (Throwable noThread) {
                    // As in execute.
                }
                return work;
            }
        }

        private boolean awaitWork() {
            long left = IDLE_MILLIS;
            for (long start = System.nanoTime(); taken == added && left > 0; ) {
                idle++;
                try {
                    WorkerPool.this.wait(left);
                } catch (InterruptedException stray) {
                    // Meant for a task that has ended.
                } finally {
                    idle--;
                    workerOnItsWay = false;
                }
                left = IDLE_MILLIS - (System.nanoTime() - start) / 1_000_000;
            }
            return taken < added;
        }
    }
}
