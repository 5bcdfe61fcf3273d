package dev.larder.testing;

import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;

/** Starts threads together and waits for them all. A failure or a hang in any of them fails the caller. */
public final class Race {
    /** One thread's work. */
    @FunctionalInterface
    public interface Runner {
        void run(int thread) throws Exception;
    }

    private Race() {}

    /** Runs the same work on each thread, numbered from zero. */
    public static void run(int threads, Runner runner) {
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Task<Void>> tasks = IntStream.range(0, threads)
                .mapToObj(thread -> Task.run(() -> {
                    start.await();
                    runner.run(thread);
                }))
                .toList();
        tasks.forEach(Task::join);
    }

    /** Runs each action on a thread of its own. */
    public static void run(Task.Action... actions) {
        run(actions.length, thread -> actions[thread].run());
    }

    /** Lets another thread run, so that races happen on few cores too. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void giveWay() {
        Thread.yield();
    }
}
