package dev.larder.internal.concurrent;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The timer and the two pools behind {@link Background}. The timer runs for as long as anything is ticking. */
final class ThreadScheduler implements Scheduler {
    private static final long TICK_NANOS = 100_000_000;

    /** Each time there are this many more to tick, the period grows by its first length, so idle caches cost little. */
    private static final int CROWD = 2000;

    private static final int LONGEST_PERIOD_IN_TICKS = 5;

    private final ThreadFactory threads;
    private final WorkerPool blocking;
    private final WorkerPool computing;
    private final Set<Background.Ticking> ticking = ConcurrentHashMap.newKeySet();

    /** Guarded by this object's monitor. */
    private boolean timerRuns;

    ThreadScheduler(ThreadFactory threads) {
        this.threads = threads;
        blocking = new WorkerPool(threads, Integer.MAX_VALUE);
        computing = new WorkerPool(threads, WorkerPool.PROCESSORS);
    }

    @Override
    public synchronized void startTicking(Background.Ticking added) {
        if (!timerRuns) {
            Thread timer = threads.newThread(this::runTimer);
            timer.setName("larder-timer");
            timer.start();
            timerRuns = true;
        }
        ticking.add(added);
    }

    @Override
    public void stopTicking(Background.Ticking removed) {
        ticking.remove(removed);
    }

    @Override
    public void execute(@Nullable ClassLoader loader, Runnable work) {
        blocking.execute(loader, work);
    }

    @Override
    public void compute(Runnable work) {
        computing.execute(null, work);
    }

    boolean isInUse() {
        return !ticking.isEmpty();
    }

    private void runTimer() {
        while (true) {
            try {
                Thread.interrupted();
                LockSupport.parkNanos(TICK_NANOS * Math.min(1 + ticking.size() / CROWD, LONGEST_PERIOD_IN_TICKS));
                if (retireIfIdle()) {
                    return;
                }
                tickAll();
                blocking.findWorker();
                computing.findWorker();
            } catch (Throwable failure) {
                Background.report(failure);
            }
        }
    }

    private synchronized boolean retireIfIdle() {
        timerRuns = isInUse() || blocking.hasWaitingWork() || computing.hasWaitingWork();
        return !timerRuns;
    }

    /** Logs one failure a round, since a full heap fails them all alike. */
    private void tickAll() {
        Throwable lastFailure = null;
        for (Background.Ticking each : ticking) {
            try {
                each.tick();
            } catch (Throwable failure) {
                lastFailure = failure;
            }
        }
        if (lastFailure != null) {
            Background.report(lastFailure);
        }
    }
}
