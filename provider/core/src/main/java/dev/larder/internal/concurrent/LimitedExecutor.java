package dev.larder.internal.concurrent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in the background, a bounded number at a time; the rest wait their turn. If {@link #execute} throws, the
 * task has not been accepted. This object's monitor guards the queue and the count.
 */
public final class LimitedExecutor implements Executor {
    private final ClassLoader loader;
    private final int mostThreads;

    /** Linked, because an {@code ArrayDeque} that fails to grow loses its contents. */
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

    private int threads;

    public LimitedExecutor(ClassLoader loader, int mostThreads) {
        this.loader = loader;
        this.mostThreads = mostThreads;
    }

    @Override
    public synchronized void execute(Runnable task) {
        if (threads < mostThreads) {
            Background.execute(loader, this::runWaiting);
            threads++;
        }
        waiting.add(task);
    }

    private void runWaiting() {
        while (true) {
            try {
                Runnable task = nextOrRetire();
                if (task == null) {
                    return;
                }
                // One task's interrupt or class loader must not reach the next.
                Thread.interrupted();
                Thread.currentThread().setContextClassLoader(loader);
                task.run();
            } catch (Throwable failure) {
                Background.report(failure);
            }
        }
    }

    private synchronized @Nullable Runnable nextOrRetire() {
        Runnable next = waiting.poll();
        if (next == null) {
            threads--;
        }
        return next;
    }
}
