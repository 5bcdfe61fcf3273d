package dev.larder.internal.concurrent;

import dev.larder.internal.support.Log;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Larder's threads, shared by all caches: one timer, and a pool for work that may block.
 *
 * <p>All are daemons that end when idle, and none holds anything of the code that happened to start it.
 */
public final class Background {
    private static final long TICK_NANOS = 100_000_000;
    private static final long IDLE_MILLIS = 150;

    private static final AtomicInteger THREADS = new AtomicInteger();
    private static final Set<Ticking> TICKING = ConcurrentHashMap.newKeySet();
    private static final AtomicBoolean TIMER_RUNS = new AtomicBoolean();
    private static final Executor POOL = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_MILLIS, TimeUnit.MILLISECONDS, new SynchronousQueue<>(), Background::newWorker);

    /** Something with periodic work. */
    public interface Ticking {
        /** Called about every 100 ms on the timer. It must not block or run users' code; it may hand that to the pool. */
        void tick();
    }

    private Background() {}

    public static void startTicking(Ticking ticking) {
        TICKING.add(ticking);
        if (TIMER_RUNS.compareAndSet(false, true)) {
            newThread(Background::runTimer, "larder-timer").start();
        }
    }

    public static void stopTicking(Ticking ticking) {
        TICKING.remove(ticking);
    }

    static boolean isInUse() {
        return !TICKING.isEmpty();
    }

    /** Runs the work now, on a thread of its own. */
    public static void execute(Runnable work) {
        POOL.execute(() -> runLogged(work));
    }

    /** As {@link #execute(Runnable)}, for users' code, which may look for classes through its thread. */
    public static void execute(ClassLoader loader, Runnable work) {
        execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
                work.run();
            } finally {
                Thread.currentThread().setContextClassLoader(null);
            }
        });
    }

    private static void runTimer() {
        do {
            while (isInUse()) {
                Thread.interrupted();
                LockSupport.parkNanos(TICK_NANOS);
                TICKING.forEach(ticking -> runLogged(ticking::tick));
            }
            TIMER_RUNS.set(false);
        } while (isInUse() && TIMER_RUNS.compareAndSet(false, true));
    }

    private static void runLogged(Runnable work) {
        try {
            work.run();
        } catch (Throwable failure) {
            Log.warn("Larder's background work failed, and goes on.", failure);
        }
    }

    private static Thread newWorker(Runnable work) {
        return newThread(work, "larder-worker-" + THREADS.incrementAndGet());
    }

    /** Before JDK 24 a thread keeps the class loaders of its creator's whole stack, unless the creator is privileged. */
    @SuppressWarnings("removal")
    public static Thread newThread(Runnable work, String name) {
        PrivilegedAction<Thread> create = () -> new Thread(null, work, name, 0, false);
        Thread thread = Runtime.version().feature() < 24 ? AccessController.doPrivileged(create) : create.run();
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }
}
