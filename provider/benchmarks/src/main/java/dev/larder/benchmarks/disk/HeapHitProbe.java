package dev.larder.benchmarks.disk;

import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import dev.larder.benchmarks.harness.Probe;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;

/** The time of a hit whose value is in the heap, with a disk behind it or without. */
final class HeapHitProbe implements Probe {
    static final String NANOS = "nanos";

    private static final int ENTRIES = 10_000;
    private static final int KEYS = 1 << 16;
    private static final int ROUNDS = 10;
    private static final long ROUND_NANOS = 100_000_000;

    /** Keeps the copies from being optimised away. */
    private final Object[] results = new Object[16];

    enum Value {
        SMALL_ARRAY("100 B array"),
        ARRAY("1 kB array"),
        OBJECT("Object with a list"),
        TEXT("String, never copied");

        final String label;

        Value(String label) {
            this.label = label;
        }

        Object make(int number) {
            return switch (this) {
                case SMALL_ARRAY -> new byte[100];
                case ARRAY -> new byte[1000];
                case OBJECT -> new Order(number, new ArrayList<>(List.of("tea", "rice", "salt")));
                case TEXT -> "value " + number;
            };
        }
    }

    record Order(long number, List<String> items) implements Serializable {}

    @Override
    public Map<String, Double> measure(List<String> arguments) throws IOException {
        Value value = Value.valueOf(arguments.get(0));
        try (Tiered tiered = new Tiered()) {
            Cache<Long, Object> cache =
                    Boolean.parseBoolean(arguments.get(1)) ? tiered.larder(Object.class, 2 * ENTRIES) : plain();
            for (int key = 0; key < ENTRIES; key++) {
                cache.put((long) key, value.make(key));
            }
            Long[] keys =
                    new SplittableRandom(1).longs(KEYS, 0, ENTRIES).boxed().toArray(Long[]::new);
            readAll(cache, keys);
            // Both caches then lie in the heap as they would after running for a while.
            System.gc();
            double best = Double.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                long start = System.nanoTime();
                long reads = 0;
                while (System.nanoTime() - start < ROUND_NANOS) {
                    readAll(cache, keys);
                    reads += keys.length;
                }
                best = Math.min(best, (double) (System.nanoTime() - start) / (double) reads);
            }
            cache.getCacheManager().close();
            return Map.of(NANOS, best);
        }
    }

    private void readAll(Cache<Long, Object> cache, Long[] keys) {
        for (int i = 0; i < keys.length; i++) {
            results[i % results.length] = cache.get(keys[i]);
        }
    }

    private static Cache<Long, Object> plain() {
        LarderConfiguration<Long, Object> configuration =
                new LarderConfiguration<>(new MutableConfiguration<Long, Object>().setTypes(Long.class, Object.class));
        return new LarderCachingProvider()
                .getCacheManager()
                .createCache("plain", configuration.setMaxEntries(2 * ENTRIES));
    }
}
