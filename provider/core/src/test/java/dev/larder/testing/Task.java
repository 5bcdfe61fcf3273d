package dev.larder.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.core.ConditionFactory;

/** Work on a daemon thread of its own, so that a hang fails one test instead of stopping the build. */
public final class Task<T> {
    /** How long anything that should be prompt may take on a heavily loaded machine. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Work without a result. */
    @FunctionalInterface
    public interface Action {
        void run() throws Exception;
    }

    private final FutureTask<T> result;
    private final Thread thread;

    private Task(Callable<T> work) {
        result = new FutureTask<>(work);
        thread = new Thread(result, "test-task");
        thread.setDaemon(true);
        thread.start();
    }

    public static <T> Task<T> call(Callable<T> work) {
        return new Task<>(work);
    }

    public static Task<Void> run(Action work) {
        return new Task<>(() -> {
            work.run();
            return null;
        });
    }

    /** Awaitility, polling often and for as long as {@link #PATIENCE}. */
    public static ConditionFactory eventually() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(PATIENCE);
    }

    /** Returns the result, or throws the unchecked exception or error that the work threw. */
    public T join() {
        try {
            return result.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw e.getCause() instanceof Error error ? error : new AssertionError(e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            throw new AssertionError("The task is stuck at " + Arrays.toString(thread.getStackTrace()), e);
        }
    }

    /** Returns once the thread is parked, and fails if the work ends instead. */
    public Task<T> awaitBlocked() {
        eventually().until(() -> isDone() || isParked());
        if (isDone()) {
            throw new AssertionError("The task should be waiting, but it returned " + join());
        }
        return this;
    }

    public boolean isDone() {
        return result.isDone();
    }

    public void interrupt() {
        thread.interrupt();
    }

    private boolean isParked() {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }
}
