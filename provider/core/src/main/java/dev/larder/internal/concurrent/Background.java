package dev.larder.internal.concurrent;

import dev.larder.internal.support.Log;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Larder's threads, shared by all caches: one timer, a pool for work that may block, and a few threads for work that
 * only computes.
 *
 * <p>All are daemons that end when idle, and none holds anything of the code that happened to start it. They outlive
 * any {@link Error} in their work. Handing work over allocates nothing until a thousand tasks are waiting, and work for
 * which no thread can be started waits for one. If such a call does throw, as when the caller's stack overflows, the
 * work has not been accepted.
 */
public final class Background {
    private static final ThreadScheduler THREADS = new ThreadScheduler(new Daemons());

    private static volatile Scheduler scheduler = THREADS;

    static {
        // A class whose initializer meets a full heap or stack is unusable for good, so these do not wait for first
        // use.
        Handles.initialize(
                Waits.class, WaitLine.class, ThreadTokens.class, SpinLock.class, Counter.class, SystemTime.class);
    }

    /** Something with periodic work. */
    public interface Ticking {
        /**
         * Called on the timer about every 100 ms, and up to five times less often among thousands of caches. It must
         * not block or run users' code; it may hand that to the pool.
         */
        void tick();
    }

    private Background() {}

    /** Throws, and leaves nothing behind, if the timer is not running and cannot be started. */
    public static void startTicking(Ticking ticking) {
        scheduler.startTicking(ticking);
    }

    public static void stopTicking(Ticking ticking) {
        scheduler.stopTicking(ticking);
    }

    static boolean isInUse() {
        return THREADS.isInUse();
    }

    /** Runs work that may block. It does not wait for other work to end. */
    public static void execute(Runnable work) {
        scheduler.execute(null, work);
    }

    /** As {@link #execute(Runnable)}, for users' code, which may look for classes through its thread. */
    public static void execute(ClassLoader loader, Runnable work) {
        scheduler.execute(loader, work);
    }

    /**
     * As {@link #execute(Runnable)}, unless the flag is set. This sets it, and the work must clear it when it ends.
     *
     * @return whether the work was handed over
     */
    public static boolean executeUnlessRunning(AtomicBoolean running, Runnable work) {
        if (!running.compareAndSet(false, true)) {
            return false;
        }
        try {
            execute(work);
        } catch (Throwable notAccepted) {
            running.set(false);
            throw notAccepted;
        }
        return true;
    }

    /** Runs work that neither blocks nor calls users' code, on no more threads than there are processors. */
    public static void compute(Runnable work) {
        scheduler.compute(work);
    }

    /** For tests, while no cache is open. Returns the scheduler to put back. */
    public static Scheduler replaceScheduler(Scheduler replacement) {
        Scheduler replaced = scheduler;
        scheduler = replacement;
        return replaced;
    }

    /** Never throws, although logging needs the heap and runs users' handlers. */
    static void report(Throwable failure) {
        try {
            Log.warn("A background task of Larder's failed. Other background work goes on.", failure);
        } catch (Throwable unlogged) {
            // There is nowhere left to report it.
        }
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

    private static final class Daemons implements ThreadFactory {
        @Override
        public Thread newThread(Runnable work) {
            return Background.newThread(work, "larder");
        }
    }
}
