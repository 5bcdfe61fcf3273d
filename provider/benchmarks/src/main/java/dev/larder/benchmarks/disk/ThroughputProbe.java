package dev.larder.benchmarks.disk;

import dev.larder.benchmarks.harness.Probe;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import javax.cache.Cache;

/** One thread fills a cache, then reads uniform keys, then overwrites them. The figures are operations a second. */
final class ThroughputProbe implements Probe {
    static final String LARDER = "Larder";
    static final String EHCACHE = "Ehcache";
    static final String FILL = "Fill";
    static final String GET = "Get";
    static final String OVERWRITE = "Overwrite";
    static final String REOPEN_NANOS = "reopenNanos";

    private static final long PHASE_NANOS = 3_000_000_000L;
    private static final int CALLS_BETWEEN_CLOCKS = 64;

    private final SplittableRandom random = new SplittableRandom(1);

    @Override
    public Map<String, Double> measure(List<String> arguments) throws IOException {
        boolean larder = arguments.get(0).equals(LARDER);
        byte[] value = new byte[Integer.parseInt(arguments.get(1))];
        int entries = Integer.parseInt(arguments.get(2));
        int inHeap = Math.max(1, entries / 100);
        random.nextBytes(value);
        Map<String, Double> figures = new HashMap<>();
        try (Tiered tiered = new Tiered()) {
            Cache<Long, byte[]> cache =
                    larder ? tiered.larder(byte[].class, inHeap) : tiered.ehcache(byte[].class, inHeap);
            long start = System.nanoTime();
            for (long key = 0; key < entries; key++) {
                cache.put(key, value);
            }
            figures.put(FILL, entries * 1e9 / (double) (System.nanoTime() - start));
            figures.put(GET, perSecond(entries, key -> requireHit(cache, key)));
            figures.put(OVERWRITE, perSecond(entries, key -> cache.put(key, value)));
            cache.getCacheManager().close();
            if (larder) {
                start = System.nanoTime();
                Cache<Long, byte[]> reopened = tiered.larder(byte[].class, inHeap);
                requireHit(reopened, 0);
                figures.put(REOPEN_NANOS, (double) (System.nanoTime() - start));
                reopened.getCacheManager().close();
            }
        }
        return figures;
    }

    private static void requireHit(Cache<Long, byte[]> cache, long key) {
        if (cache.get(key) == null) {
            throw new IllegalStateException("The cache has lost an entry.");
        }
    }

    private double perSecond(int entries, LongConsumer operation) {
        long start = System.nanoTime();
        long calls = 0;
        while (System.nanoTime() - start < PHASE_NANOS) {
            for (int i = 0; i < CALLS_BETWEEN_CLOCKS; i++) {
                operation.accept(random.nextInt(entries));
            }
            calls += CALLS_BETWEEN_CLOCKS;
        }
        return (double) calls * 1e9 / (double) (System.nanoTime() - start);
    }
}
