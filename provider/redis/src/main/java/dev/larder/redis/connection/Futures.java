package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Causes;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Waits for futures and combines them, in the ways that connecting to a server needs. */
final class Futures {
    /** A wait that ends this much too late shows that the whole JVM stood still, the network threads too. */
    private static final long STALL = TimeUnit.MILLISECONDS.toNanos(50);

    /** What those threads then get to read an answer that came meanwhile. */
    static final long GRACE = TimeUnit.MILLISECONDS.toNanos(100);

    private Futures() {}

    /**
     * Waits until a {@link System#nanoTime} deadline. An interrupt is kept for the caller and does not end the wait,
     * since it would leave the outcome of a write unknown for no fault of the server's.
     */
    static <T> T await(Future<T> future, long deadline) throws ExecutionException, TimeoutException {
        try {
            return awaitUninterruptibly(future, deadline);
        } catch (TimeoutException e) {
            long now = System.nanoTime();
            if (now - deadline < STALL) {
                throw e;
            }
            return awaitUninterruptibly(future, now + GRACE);
        }
    }

    private static <T> T awaitUninterruptibly(Future<T> future, long deadline)
            throws ExecutionException, TimeoutException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (CancellationException e) {
                    throw new ExecutionException(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Tries the candidates in turn, for as long as each fails in a way that the next one might not. */
    static <C extends @Nullable Object, T> CompletableFuture<T> inTurn(
            List<C> candidates, Function<C, CompletableFuture<T>> attempt, Predicate<Throwable> triesNext) {
        return attempt.apply(candidates.get(0))
                .exceptionallyCompose(failure -> candidates.size() > 1 && triesNext.test(failure)
                        ? inTurn(candidates.subList(1, candidates.size()), attempt, triesNext)
                        : CompletableFuture.failedFuture(failure));
    }

    /**
     * The first attempt to succeed. If all fail, a failure that needs other settings, such as a wrong password, is
     * preferred to one that may pass by itself.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    static <T> CompletableFuture<T> any(List<CompletableFuture<T>> attempts) {
        CompletableFuture<T> first = new CompletableFuture<>();
        List<CompletableFuture<@Nullable Throwable>> failures = attempts.stream()
                .map(attempt -> attempt.<@Nullable Throwable>handle((result, failure) -> {
                    if (failure == null) {
                        first.complete(result);
                    }
                    return failure;
                }))
                .toList();
        CompletableFuture.allOf(failures.toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> failures.stream()
                        .map(CompletableFuture::join)
                        .filter(Objects::nonNull)
                        .min(Comparator.comparing(Futures::mayPass))
                        .ifPresent(first::completeExceptionally));
        return first;
    }

    private static boolean mayPass(Throwable failure) {
        StoreException explained = Causes.find(failure, StoreException.class);
        return explained == null || explained.isUnavailable();
    }
}
