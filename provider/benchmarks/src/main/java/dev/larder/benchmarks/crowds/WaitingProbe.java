package dev.larder.benchmarks.crowds;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.RequestOptions;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Probe;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** The time until each thread of a crowd has had its turn on one key. */
final class WaitingProbe implements Probe {
    static final String NANOS = "nanos";

    private static final String KEY = "key";
    private static final Duration LONG = Duration.ofMinutes(5);

    enum Call {
        REENTRANT_LOCK("ReentrantLock"),
        LOCK("lock"),
        INVOKE("invoke, writing"),
        INVOKE_ABSENT("invoke, absent key"),
        LOAD("shared load");

        final String label;

        Call(String label) {
            this.label = label;
        }
    }

    @Override
    public Map<String, Double> measure(List<String> arguments) throws Exception {
        int threads = Integer.parseInt(arguments.get(1));
        Callable<?> call = Executors.callable(turn(Call.valueOf(arguments.get(0)), threads));
        ExecutorService executor = threadForEachTask();
        long start = System.nanoTime();
        for (Future<?> turn : executor.invokeAll(Collections.nCopies(threads, call))) {
            turn.get();
        }
        double nanos = (double) (System.nanoTime() - start);
        executor.shutdown();
        return Map.of(NANOS, nanos);
    }

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    private static Runnable turn(Call call, int threads) {
        LarderCache<String, Integer> cache = Provider.LARDER
                .newManager()
                .createCache("crowd", new LarderConfiguration<String, Integer>())
                .unwrap(LarderCache.class);
        ReentrantLock plain = new ReentrantLock();
        return switch (call) {
            case REENTRANT_LOCK ->
                () -> {
                    plain.lock();
                    try {
                        work(1);
                    } finally {
                        plain.unlock();
                    }
                };
            case LOCK ->
                () -> {
                    EntryLock<Integer> lock = cache.lock(KEY, LONG, LONG);
                    work(1);
                    lock.unlock();
                };
            case INVOKE ->
                () -> cache.invoke(KEY, (entry, none) -> {
                    entry.setValue(work(1));
                    return true;
                });
            case INVOKE_ABSENT -> () -> cache.invoke(KEY, (entry, none) -> entry.exists() ? 0 : work(1));
            case LOAD -> () -> cache.with(RequestOptions.defaults()).get(KEY, key -> work(threads));
        };
    }

    /** A single park could end early, on a wake-up that was meant for the wait before it. */
    private static int work(int millis) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        for (long left; (left = end - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        return millis;
    }

    private static ExecutorService threadForEachTask() throws ReflectiveOperationException {
        return Runtime.version().feature() < 21
                ? Executors.newCachedThreadPool()
                : (ExecutorService) Executors.class
                        .getMethod("newVirtualThreadPerTaskExecutor")
                        .invoke(null);
    }
}
