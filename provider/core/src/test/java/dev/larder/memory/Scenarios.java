package dev.larder.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.CacheFullException;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.Race;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/**
 * Programs that put default caches under pressure, each for a JVM with a small heap. An argument is a scenario's name,
 * or {@code flood:PAYLOAD:by-value|by-reference:PERCENT} with the part of the heap that the application keeps live.
 */
final class Scenarios {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final int BALLAST_CHUNK = 16 * 1024;

    private final CacheManager manager;
    private final List<byte[]> ballast = new ArrayList<>();

    private Scenarios(CacheManager manager) {
        this.manager = manager;
    }

    public static void main(String[] arguments) {
        for (String argument : arguments) {
            long start = System.nanoTime();
            System.out.println("Running " + argument);
            try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
                new Scenarios(manager).run(argument.split(":", -1));
            }
            System.out.println("Passed in " + (System.nanoTime() - start) / 1_000_000 + " ms");
        }
    }

    private void run(String[] words) {
        switch (words[0]) {
            case "flood" -> flood(Payload.valueOf(words[1]), words[2].equals("by-value"), Integer.parseInt(words[3]));
            case "threads" -> floodFromSeveralThreads();
            case "small-then-hidden" -> smallValuesThenHiddenOnes();
            case "idle-growth" -> valuesGrowWhileNothingIsWritten();
            case "share" -> visibleValuesKeepToAThird();
            case "quarter" -> quarterOfTheHeapIsKeptAmidGarbage(Integer.parseInt(words[1]));
            case "catalogue" -> entriesThatShareACatalogueAllStay();
            case "graph" -> threadsPutValuesThatPointIntoOneGraph();
            case "crowded" -> smallCacheOutlivesAnApplicationThatFillsTheHeap();
            case "regrowth" -> cacheGrowsBackWhenRoomReturns();
            case "no-eviction" -> cacheThatMayNotEvictRefusesWrites();
            case "max-bytes" -> boundOnBytesThatAreHiddenStillSparesTheHeap();
            case "many" -> manyCachesShareTheBudget();
            default -> throw new IllegalArgumentException(words[0]);
        }
    }

    private void flood(Payload payload, boolean byValue, int livePercent) {
        keepLive(livePercent);
        Cache<Object, Object> modest = create("modest", true);
        fill(modest, 5000, key -> "value " + key);

        flood(create("flooded", byValue), payload, 10);

        assertKeeps(modest, 5000);
    }

    private void floodFromSeveralThreads() {
        List<Cache<Object, Object>> caches = List.of(create("even", false), create("odd", false));
        Race.run(8, thread -> {
            for (int key = 0; key < 10 * HEAP / 8 / Payload.HIDDEN_MEDIUM.bytes; key++) {
                caches.get(thread % 2).put(key * 8 + thread, Payload.HIDDEN_MEDIUM.create(key));
            }
        });
    }

    private void smallValuesThenHiddenOnes() {
        Cache<Object, Object> cache = create("flooded", false);
        fill(cache, (int) (HEAP / 1000), key -> key);
        for (int key = -1; key > -10 * HEAP / 500_000; key--) {
            cache.put(key, new Payload.Hiding(500_000));
        }
    }

    private void valuesGrowWhileNothingIsWritten() {
        Cache<Object, Object> cache = create("growing", false);
        fill(cache, 1000, key -> new ArrayList<byte[]>());
        for (int step = 0; step < 2 * HEAP / 10_000; step++) {
            if (cache.get(step % 1000) instanceof List<?> list) {
                @SuppressWarnings("unchecked") // As they were put.
                List<byte[]> value = (List<byte[]>) list;
                value.add(new byte[10_000]);
            }
            // Only the timer can notice this growth, so it needs some ticks.
            pause(step % (HEAP / 10_000 / 200) == 0 ? 10 : 0);
        }
    }

    private void visibleValuesKeepToAThird() {
        Cache<Object, Object> cache = create("flooded", true);
        int count = (int) (HEAP / 2 / Payload.MEDIUM.bytes);
        long deadline = System.nanoTime() + 60_000_000_000L;
        for (int key = 0; key < count || entries(cache) * Payload.MEDIUM.bytes > 0.36 * HEAP; key++) {
            cache.put(key, Payload.MEDIUM.create(key));
            pause(key > count ? 1 : 0);
            assertThat(System.nanoTime() - deadline).isNegative();
        }
        assertThat((double) entries(cache) * Payload.MEDIUM.bytes / HEAP).isGreaterThan(0.28);
    }

    /** Each entry owns 200 bytes and refers to five of the shared rows, so a sample sees few of those twice. */
    private void quarterOfTheHeapIsKeptAmidGarbage(int livePercent) {
        keepLive(livePercent);
        List<byte[]> rows = IntStream.range(0, (int) (HEAP / 8 / 1020))
                .mapToObj(row -> new byte[1000])
                .toList();
        SplittableRandom random = new SplittableRandom(1);
        int count = (int) (HEAP / 8 / 420);
        Cache<Object, Object> cache = create("quarter", false);
        fill(cache, count, key -> {
            Object[] value = random.ints(6, 0, rows.size()).mapToObj(rows::get).toArray();
            value[0] = new byte[200];
            return value;
        });

        makeGarbage(10, () -> cache.put(0, "written"));

        assertKeeps(cache, count);
    }

    record Product(int id, String catalogue) implements Serializable {}

    private void entriesThatShareACatalogueAllStay() {
        keepLive(40);
        String catalogue = "c".repeat(10_000_000);
        List<Cache<Object, Object>> caches = List.of(create("by-value", true), create("by-reference", false));
        caches.forEach(cache -> fill(cache, 2000, key -> new Product(key, catalogue)));

        makeGarbage(3, () -> caches.forEach(cache -> cache.put(0, new Product(0, catalogue))));

        for (Cache<Object, Object> cache : caches) {
            assertKeeps(cache, 2000);
            assertThat(cache.unwrap(LarderCache.class).metrics().bytes()).isBetween(10_000_000L, 13_000_000L);
        }
    }

    static final class Vertex {
        Vertex left;
        Vertex right;
    }

    private void threadsPutValuesThatPointIntoOneGraph() {
        keepLive(30);
        Vertex[] graph = new Vertex[(int) (HEAP / 10 / 28)];
        Arrays.setAll(graph, i -> new Vertex());
        SplittableRandom random = new SplittableRandom(1);
        for (Vertex vertex : graph) {
            vertex.left = graph[random.nextInt(graph.length)];
            vertex.right = graph[random.nextInt(graph.length)];
        }
        Cache<Object, Object> plain = create("plain", false);
        Cache<Object, Object> bounded = manager.createCache(
                "bounded",
                new LarderConfiguration<>(new MutableConfiguration<>().setStoreByValue(false)).setMaxBytes(1L << 40));

        Race.run(64, thread -> {
            bounded.put(thread, List.of(graph[thread]));
            for (int key = thread; key < 6400; key += 64) {
                plain.put(key, List.of(graph[key]));
            }
        });
        makeGarbage(2, () -> plain.put(0, List.of(graph[0])));

        assertKeeps(plain, 6400);
    }

    private void smallCacheOutlivesAnApplicationThatFillsTheHeap() {
        Cache<Object, Object> small = create("small", false);
        fill(small, 2000, key -> List.of("value " + key));
        Cache<Object, Object> opaque = create("opaque", false);
        fill(opaque, 200, key -> new Payload.Hiding(10));
        Cache<Object, Object> large = create("large", false);
        fill(large, (int) (HEAP / 4 / 20_000), Payload.MEDIUM::create);

        for (int percent = 1; percent <= 72; percent++) {
            keepLive(percent);
            small.put(0, List.of("written"));
        }
        makeGarbage(2, () -> small.put(0, List.of("written")));

        assertKeeps(small, 2000);
        assertKeeps(opaque, 200);
    }

    private void cacheGrowsBackWhenRoomReturns() {
        Cache<Object, Object> cache = create("flooded", false);
        keepLive(60);
        flood(cache, Payload.HIDDEN_MEDIUM, 3);
        ballast.clear();
        System.gc();
        pause(5);

        int count = (int) (HEAP / 4 / Payload.HIDDEN_MEDIUM.bytes);
        fill(cache, count, Payload.HIDDEN_MEDIUM::create);

        assertKeeps(cache, count);
    }

    private void cacheThatMayNotEvictRefusesWrites() {
        for (Payload payload : List.of(Payload.MEDIUM, Payload.HIDDEN_MEDIUM)) {
            Cache<Object, Object> cache = manager.createCache(
                    payload.name(),
                    new LarderConfiguration<>(new MutableConfiguration<>().setStoreByValue(false))
                            .setEvictionEnabled(false));
            int stored = 0;
            for (int attempt = 0; attempt < 3 * HEAP / 2 / payload.bytes; attempt++) {
                try {
                    cache.put(stored, payload.create(stored));
                    stored++;
                } catch (CacheFullException expected) {
                    assertThat(expected).hasMessageContaining("eviction is off");
                }
            }
            assertThat((long) stored * payload.bytes).isBetween(HEAP / 4, HEAP);
            assertKeeps(cache, stored);
            cache.clear();
            fill(cache, 100, payload::create);
        }
    }

    private void boundOnBytesThatAreHiddenStillSparesTheHeap() {
        var bounded = new LarderConfiguration<>(new MutableConfiguration<>().setStoreByValue(false));
        flood(manager.createCache("bounded", bounded.setMaxBytes(HEAP / 4)), Payload.HIDDEN_MEDIUM, 5);
    }

    private void manyCachesShareTheBudget() {
        List<Cache<Object, Object>> caches = IntStream.range(0, (int) (HEAP / 128 / 1024))
                .mapToObj(number -> create("cache-" + number, false))
                .toList();
        int threadsBefore = ManagementFactory.getThreadMXBean().getPeakThreadCount();

        for (int key = 0; key < 3 * HEAP / 2000; key++) {
            caches.get(key % caches.size()).put(key, new byte[2000]);
        }

        assertThat(caches).allMatch(cache -> cache.iterator().hasNext());
        assertThat(ManagementFactory.getThreadMXBean().getPeakThreadCount() - threadsBefore)
                .isLessThan(8 + Runtime.getRuntime().availableProcessors());
    }

    private Cache<Object, Object> create(String name, boolean byValue) {
        return manager.createCache(name, new MutableConfiguration<>().setStoreByValue(byValue));
    }

    private void keepLive(int percent) {
        while ((long) ballast.size() * BALLAST_CHUNK < HEAP * percent / 100) {
            ballast.add(new byte[BALLAST_CHUNK - 16]);
        }
    }

    /** Some of it lives long enough to reach the old generation. It lasts for some ticks of the timer. */
    private static void makeGarbage(int heaps, Runnable meanwhile) {
        byte[][] recent = new byte[(int) (HEAP / 25 / 4000)][];
        for (int i = 0; i < heaps * HEAP / 4000; i++) {
            recent[i % recent.length] = new byte[4000];
            if (i % recent.length == 0) {
                meanwhile.run();
                pause(40 / heaps);
            }
        }
    }

    private static void flood(Cache<Object, Object> cache, Payload payload, int heaps) {
        int count = (int) (heaps * HEAP / payload.bytes);
        for (int key = 0; key < count; key++) {
            cache.put(key, payload.create(key));
            payload.afterPut(cache, key);
        }
    }

    private static void fill(Cache<Object, Object> cache, int count, IntFunction<Object> value) {
        for (int key = 0; key < count; key++) {
            cache.put(key, value.apply(key));
        }
    }

    private static long entries(Cache<Object, Object> cache) {
        return cache.unwrap(LarderCache.class).metrics().entries();
    }

    private static void assertKeeps(Cache<Object, Object> cache, int count) {
        assertThat(IntStream.range(0, count).filter(cache::containsKey).count())
                .as("Entries of " + cache.getName())
                .isEqualTo(count);
    }

    private static void pause(int millis) {
        LockSupport.parkNanos(millis * 1_000_000L);
    }
}
