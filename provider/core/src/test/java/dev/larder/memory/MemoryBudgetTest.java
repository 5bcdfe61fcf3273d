package dev.larder.memory;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheFullException;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.Race;
import dev.larder.testing.TestCaches;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Caches without a stated bound, under a budget that is set to a megabyte. */
class MemoryBudgetTest {
    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private final CacheManager manager = managerWithBudget();

    private static CacheManager managerWithBudget() {
        Properties properties = new Properties();
        properties.setProperty("larder.memory-budget", "1MB");
        return Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null, properties);
    }

    @AfterEach
    void closeManager() {
        manager.close();
    }

    @Test
    void cacheKeepsItsNewestEntriesWithinTheBudgetAndWarnsOnce() {
        Cache<Object, Object> cache = manager.createCache("alone", plain());

        fill(cache, 5000, key -> new byte[1000]);

        assertThat(entries(cache)).isBetween(850L, 1000L);
        assertThat(IntStream.range(4200, 5000)).allMatch(cache::containsKey);
        eventually()
                .untilAsserted(() -> assertThat(log.containing("\"alone\""))
                        .singleElement()
                        .asString()
                        .contains("memory-budget"));
    }

    @Test
    void smallCacheThatGrowsMakesTheLargestEvict() {
        Cache<Object, Object> largest = manager.createCache("largest", plain());
        Cache<Object, Object> small = manager.createCache("small", plain());
        fill(largest, 2000, key -> new byte[1000]);

        fill(small, 300, key -> new byte[1000]);

        assertThat(entries(small)).isEqualTo(300);
        assertThat(entries(largest)).isBetween(550L, 700L);
    }

    @Test
    void cachesThatAreFloodedTogetherGetEqualShares() {
        List<Cache<Object, Object>> caches = IntStream.range(0, 4)
                .mapToObj(number -> manager.createCache("cache-" + number, plain()))
                .toList();

        Race.run(4, thread -> fill(caches.get(thread), 5000, key -> new byte[1000]));

        eventually()
                .untilAsserted(() -> assertThat(caches)
                        .allSatisfy(cache -> assertThat(entries(cache)).isBetween(180L, 300L)));
    }

    @Test
    void whatEntriesAndCachesShareCountsOnce() {
        byte[] shared = new byte[400_000];
        List<Cache<Object, Object>> caches = IntStream.range(0, 5)
                .mapToObj(number -> manager.createCache("cache-" + number, plain()))
                .toList();

        caches.forEach(cache -> fill(cache, 500, key -> List.of(key, shared)));

        assertThat(caches).allMatch(cache -> entries(cache) == 500);
    }

    @Test
    void valuesThatGrowAfterThePutAreFound() {
        Cache<Object, Object> cache = manager.createCache("growing", plain());
        List<List<byte[]>> values = new ArrayList<>();
        fill(cache, 100, key -> {
            values.add(new ArrayList<>());
            return values.get(key);
        });

        values.forEach(value -> value.add(new byte[100_000]));
        cache.put(99, values.get(99));

        eventually().until(() -> entries(cache) < 10);
        assertThat(cache.containsKey(99)).isTrue();
    }

    @Test
    void smallValuesGetTheRoomThatLargeOnesHadBeforeAClear() {
        Cache<Object, Object> cache = manager.createCache("changing", plain());
        fill(cache, 50, key -> new byte[100_000]);
        cache.clear();

        fill(cache, 3000, key -> key);

        assertThat(entries(cache)).isEqualTo(3000);
    }

    @Test
    void weightsCountInPlaceOfEstimates() {
        Cache<Object, Object> cache = manager.createCache("weighed", plain().setWeigher((key, value) -> 100_000));

        fill(cache, 50, key -> key);

        assertThat(entries(cache)).isBetween(9L, 10L);
    }

    @Test
    void cacheThatMayNotEvictTakesRoomFromALargerOneAndThenRefusesNewKeys() {
        Cache<Object, Object> evicting = manager.createCache("evicting", plain());
        Cache<Object, Object> strict = manager.createCache("strict", plain().setEvictionEnabled(false));
        fill(evicting, 2000, key -> new byte[1000]);

        assertThatThrownBy(() -> fill(strict, 2000, key -> new byte[1000]))
                .isInstanceOf(CacheFullException.class)
                .hasMessageContaining("larder.memory-budget");

        assertThat(entries(strict)).isBetween(400L, 520L);
        strict.put(0, new byte[1000]);
        evicting.clear();
        strict.put(-1, new byte[1000]);
    }

    @Test
    void closedCacheGivesItsShareBack() {
        Cache<Object, Object> closed = manager.createCache("closed", plain());
        Cache<Object, Object> open = manager.createCache("open", plain());
        fill(closed, 800, key -> new byte[1000]);
        closed.close();

        fill(open, 800, key -> new byte[1000]);

        assertThat(entries(open)).isEqualTo(800);
    }

    @Test
    void cachesWithABoundOfTheirOwnAreOutsideTheBudget() {
        for (var bounded : List.of(plain().setMaxEntries(5000), plain().setMaxBytes(10_000_000))) {
            Cache<Object, Object> cache =
                    manager.createCache("bounded-" + bounded.getMaxEntries().isPresent(), bounded);

            fill(cache, 3000, key -> new byte[1000]);

            assertThat(entries(cache)).isEqualTo(3000);
        }
    }

    private static LarderConfiguration<Object, Object> plain() {
        return new LarderConfiguration<>(new MutableConfiguration<>().setStoreByValue(false));
    }

    private static void fill(Cache<Object, Object> cache, int count, IntFunction<Object> value) {
        for (int key = 0; key < count; key++) {
            cache.put(key, value.apply(key));
        }
    }

    private static long entries(Cache<Object, Object> cache) {
        return cache.unwrap(LarderCache.class).metrics().entries();
    }
}
