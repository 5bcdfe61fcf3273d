package dev.larder.redis.testing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

public final class Threads {
    private Threads() {}

    public static CompletableFuture<Void> start(Runnable work) {
        return CompletableFuture.runAsync(work, task -> {
                    Thread thread = new Thread(task);
                    thread.setDaemon(true);
                    thread.start();
                })
                .orTimeout(90, TimeUnit.SECONDS);
    }

    /** Runs the work on so many threads, which it tells their numbers, and waits for them. */
    public static void together(int threads, IntConsumer work) {
        IntStream.range(0, threads)
                .mapToObj(number -> start(() -> work.accept(number)))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
