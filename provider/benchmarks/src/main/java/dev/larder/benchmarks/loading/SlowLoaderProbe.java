package dev.larder.benchmarks.loading;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Probe;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.cache.CacheManager;

/** Threads read hot keys that grow old every second, in front of a slow loader, and count the reads that wait for it. */
public final class SlowLoaderProbe implements Probe {
    static final int THREADS = 16;
    static final Duration LOAD = Duration.ofMillis(300);
    static final String READS = "reads";
    static final String WAITS = "waits";
    static final String LONGEST = "longest";

    private static final int KEYS = 8;
    private static final Duration OLD = Duration.ofSeconds(1);
    private static final Duration RUN = Duration.ofSeconds(4);
    private static final Duration WAIT = Duration.ofMillis(50);

    /** Busy threads would outnumber the cores, and wait for those instead. */
    private static final Duration THINKING = Duration.ofMillis(1);

    enum Subject {
        EXPIRING("Larder, expiry alone"),
        REFRESHING("Larder, refresh-after"),
        CAFFEINE("Caffeine, refreshAfterWrite");

        final String label;

        Subject(String label) {
            this.label = label;
        }
    }

    @Override
    public Map<String, Double> measure(List<String> arguments) throws InterruptedException {
        LoadingCaches refreshing = new LoadingCaches(KEYS, Duration.ofHours(1), OLD);
        try (CacheManager manager = Provider.LARDER.newManager()) {
            return read(
                    switch (Subject.valueOf(arguments.get(0))) {
                        case EXPIRING -> new LoadingCaches(KEYS, OLD, null).larder(manager, SlowLoaderProbe::load)::get;
                        case REFRESHING -> refreshing.larder(manager, SlowLoaderProbe::load)::get;
                        case CAFFEINE -> refreshing.caffeine().<Integer, Integer>build(SlowLoaderProbe::load)::get;
                    });
        }
    }

    private static Integer load(Integer key) {
        LockSupport.parkNanos(LOAD.toNanos());
        return key;
    }

    private static Map<String, Double> read(UnaryOperator<Integer> cache) throws InterruptedException {
        for (int key = 0; key < KEYS; key++) {
            Integer unused = cache.apply(key);
        }
        LongAdder reads = new LongAdder();
        LongAdder waits = new LongAdder();
        LongAccumulator longest = new LongAccumulator(Math::max, 0);
        long end = System.nanoTime() + RUN.toNanos();
        Runnable reader = () -> {
            for (int step = 0; System.nanoTime() < end; step++) {
                long start = System.nanoTime();
                Integer unused = cache.apply(step % KEYS);
                long took = System.nanoTime() - start;
                reads.increment();
                waits.add(took >= WAIT.toNanos() ? 1 : 0);
                longest.accumulate(took);
                LockSupport.parkNanos(THINKING.toNanos());
            }
        };
        List<Thread> threads =
                Stream.generate(() -> new Thread(reader)).limit(THREADS).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        return Map.of(READS, reads.doubleValue(), WAITS, waits.doubleValue(), LONGEST, longest.doubleValue());
    }
}
