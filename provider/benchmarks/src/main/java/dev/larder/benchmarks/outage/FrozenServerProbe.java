package dev.larder.benchmarks.outage;

import dev.larder.CacheUnavailableException;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.RedisSettings;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Probe;
import dev.larder.launcher.RedisProcess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.cache.CacheManager;

/** Freezes a server under a cache, and times the calls that follow the first time-out. */
public final class FrozenServerProbe implements Probe {
    static final String COUNT = "count";
    static final String MEDIAN = "median";
    static final String TAIL = "tail";
    static final String LONGEST = "longest";

    /** Long enough for several probes of the server to time out meanwhile. */
    private static final long LENGTH = TimeUnit.SECONDS.toNanos(7);

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final int KEYS = 1_000;

    enum Call {
        FALL_BACK("get with a source, which falls back", false, (cache, key) -> cache.get(key, absent -> absent)),
        GET("get, which fails", true, LarderCache::get),
        PUT("put, which fails", true, (cache, key) -> cache.put(key, key)),
        INVOKE("invoke, which fails", true, (cache, key) -> cache.invoke(key, (entry, arguments) -> entry.exists()));

        final String label;
        private final boolean fails;

        @SuppressWarnings("ImmutableEnumChecker")
        private final BiConsumer<LarderCache<Integer, Integer>, Integer> action;

        Call(String label, boolean fails, BiConsumer<LarderCache<Integer, Integer>, Integer> action) {
            this.label = label;
            this.fails = fails;
            this.action = action;
        }

        void inOutage(LarderCache<Integer, Integer> cache, int key) {
            boolean failed = false;
            try {
                action.accept(cache, key);
            } catch (CacheUnavailableException e) {
                failed = true;
            }
            if (failed != fails) {
                throw new IllegalStateException("Not as its row says: " + label);
            }
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public Map<String, Double> measure(List<String> arguments) throws InterruptedException {
        Map<String, Double> figures = new ConcurrentHashMap<>();
        try (RedisProcess server = RedisProcess.start();
                CacheManager manager = Provider.LARDER.newManager()) {
            LarderCache<Integer, Integer> cache = manager.createCache(
                            "outage",
                            new LarderConfiguration<Integer, Integer>().setRedis(RedisSettings.of(server.uri())))
                    .unwrap(LarderCache.class);
            for (Call call : Call.values()) {
                IntStream.range(0, KEYS).forEach(key -> call.action.accept(cache, key));
            }
            server.freeze();
            Call.GET.inOutage(cache, 0);
            List<Thread> threads = Stream.of(Call.values())
                    .map(call -> new Thread(() -> time(call, cache, figures)))
                    .toList();
            threads.forEach(Thread::start);
            for (Thread thread : threads) {
                thread.join();
            }
        }
        return figures;
    }

    private static void time(Call call, LarderCache<Integer, Integer> cache, Map<String, Double> figures) {
        LongStream.Builder times = LongStream.builder();
        long end = System.nanoTime() + LENGTH;
        for (int step = 0; System.nanoTime() - end < 0; step++) {
            long start = System.nanoTime();
            call.inOutage(cache, step % KEYS);
            times.add(System.nanoTime() - start);
            LockSupport.parkNanos(PAUSE);
        }
        long[] sorted = times.build().sorted().toArray();
        figures.put(call.name() + COUNT, (double) sorted.length);
        figures.put(call.name() + MEDIAN, (double) sorted[sorted.length / 2]);
        figures.put(call.name() + TAIL, (double) sorted[sorted.length * 99 / 100]);
        figures.put(call.name() + LONGEST, (double) sorted[sorted.length - 1]);
    }
}
