package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.ChildJvm;
import dev.larder.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Caches without a stated bound. */
class MemoryBudgetTest extends CacheTestBase {
    private static final int HEAP = 32 << 20;

    enum Feed {
        SMALL_VALUES,
        LARGE_VALUES,
        OBJECTS_BY_REFERENCE,
        SMALL_THEN_LARGE,
        GROWING_UPDATES,
        LARGE_KEYS
    }

    @ParameterizedTest
    @EnumSource
    void plainCacheFedTenTimesTheHeapSurvivesWarnsOnceAndSparesASmallCache(Feed feed) throws Exception {
        String output = ChildJvm.run(Program.class, List.of("-Xmx" + HEAP, "-XX:+UseSerialGC"), feed.name());

        assertThat(output.lines().filter(line -> line.contains("memory-budget")))
                .singleElement()
                .asString()
                .contains("\"flooded\"");
    }

    private static CacheManager managerWithBudget(String size) {
        Properties properties = new Properties();
        properties.setProperty("larder.memory-budget", size);
        return Caching.getCachingProvider().getCacheManager(TestCaches.freshUri(), null, properties);
    }

    @Test
    void cacheThatIsAloneInTheBudgetWarnsOnceWhenItEvicts() {
        try (CacheManager manager = managerWithBudget("1MiB")) {
            Cache<Object, Object> cache = manager.createCache("alone", new MutableConfiguration<>());

            Program.fill(cache, 5000, key -> new byte[1000]);

            assertThat(log.entries()).singleElement().asString().contains("\"alone\"", "memory-budget");
        }
    }

    @Test
    void cacheThatGrowsSlowlyStillMakesTheLargestEvict() {
        try (CacheManager manager = managerWithBudget("16MiB")) {
            Cache<Object, Object> largest = manager.createCache("largest", new MutableConfiguration<>());
            Cache<Object, Object> slow = manager.createCache("slow", new MutableConfiguration<>());
            largest.put("k", new byte[(16 << 20) - 20_000]);
            AtomicInteger keys = new AtomicInteger();

            eventually().pollInterval(Duration.ofMillis(150)).until(() -> {
                slow.put(keys.incrementAndGet(), new byte[7000]);
                return !largest.containsKey("k") || keys.get() == 15;
            });

            assertThat(largest.containsKey("k")).isFalse();
        }
    }

    static final class Program {
        private Program() {}

        public static void main(String[] arguments) {
            Feed feed = Feed.valueOf(arguments[0]);
            CacheManager manager = Caching.getCachingProvider().getCacheManager();
            Cache<Object, Object> modest = manager.createCache("modest", new MutableConfiguration<>());
            Cache<Object, Object> flooded = manager.createCache(
                    "flooded",
                    new MutableConfiguration<Object, Object>().setStoreByValue(feed != Feed.OBJECTS_BY_REFERENCE));
            fill(modest, 5000, key -> "value " + key);

            // About a quarter of the heap, which is below the budget of a third.
            fill(flooded, 20_000, key -> new byte[300]);
            assertThat(IntStream.range(0, 20_000).allMatch(flooded::containsKey))
                    .as("Nothing is forgotten below the budget")
                    .isTrue();

            switch (feed) {
                case SMALL_VALUES -> flood(flooded, 120, key -> "value " + key);
                case LARGE_VALUES -> flood(flooded, 1 << 20, key -> new byte[1 << 20]);
                case OBJECTS_BY_REFERENCE -> flood(flooded, 60_000, Program::listOfStrings);
                case SMALL_THEN_LARGE -> {
                    fill(flooded, 300_000, key -> key);
                    flood(flooded, 1 << 20, key -> new byte[1 << 20]);
                }
                case GROWING_UPDATES -> flood(flooded, 20_000, key -> new byte[20_000]);
                case LARGE_KEYS ->
                    IntStream.range(0, 10 * HEAP / 10_000).forEach(key -> flooded.put("k".repeat(10_000) + key, 0));
            }
            assertThat(Caches.contents(modest)).hasSize(5000);
        }

        private static Object listOfStrings(int key) {
            List<String> lines = new ArrayList<>();
            IntStream.range(0, 60)
                    .forEach(line -> lines.add(String.valueOf(key % 10).repeat(1000)));
            return lines;
        }

        private static void flood(Cache<Object, Object> cache, int bytesEach, IntFunction<Object> value) {
            fill(cache, 10 * HEAP / bytesEach, value);
        }

        private static void fill(Cache<Object, Object> cache, int count, IntFunction<Object> value) {
            for (int key = 0; key < count; key++) {
                cache.put(key, value.apply(key));
            }
            assertThat(cache.containsKey(count - 1)).as("The newest entry").isTrue();
        }
    }
}
