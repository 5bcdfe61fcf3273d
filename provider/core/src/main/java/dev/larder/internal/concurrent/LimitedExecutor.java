package dev.larder.internal.concurrent;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks in the background, a bounded number at a time; the rest wait their turn. */
public final class LimitedExecutor implements Executor {
    private final ClassLoader loader;
    private final int mostThreads;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int threads;

    public LimitedExecutor(ClassLoader loader, int mostThreads) {
        this.loader = loader;
        this.mostThreads = mostThreads;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            if (threads == mostThreads) {
                waiting.add(task);
                return;
            }
            threads++;
        }
        start(task);
    }

    private void start(Runnable task) {
        Background.execute(loader, () -> {
            try {
                task.run();
            } finally {
                Runnable next = nextOrRetire();
                if (next != null) {
                    start(next);
                }
            }
        });
    }

    private synchronized @Nullable Runnable nextOrRetire() {
        Runnable next = waiting.poll();
        if (next == null) {
            threads--;
        }
        return next;
    }
}
