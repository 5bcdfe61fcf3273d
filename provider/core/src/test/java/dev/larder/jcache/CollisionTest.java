package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.MapSource;
import dev.larder.testing.Task;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

/** Many keys with one hash code. */
class CollisionTest extends CacheTestBase {
    private record CountingKey(int id, LongAdder comparisons) implements Comparable<CountingKey> {
        @Override
        public int compareTo(CountingKey other) {
            comparisons.increment();
            return Integer.compare(id, other.id);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof CountingKey that && compareTo(that) == 0;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }

    private record UnorderedKey(int id) {
        @Override
        public int hashCode() {
            return 1;
        }
    }

    /** A linear search would take ten thousand million comparisons, far longer than a task may run. */
    @Test
    void hundredThousandStringsWithOneHashCodeStayFast() {
        List<String> keys = Caches.range(100_000).stream()
                .map(index -> Caches.collidingString(index, 17))
                .toList();
        Cache<String, String> cache = caches.create();

        Task.run(() -> {
                    keys.forEach(key -> cache.put(key, key));
                    keys.forEach(key -> assertThat(cache.get(key)).isEqualTo(key));
                    assertThat(Caches.contents(cache)).hasSize(keys.size());
                    keys.forEach(key -> assertThat(cache.remove(key)).isTrue());
                })
                .join();
    }

    @Test
    void comparisonsGrowWithTheLogarithmOfTheCollisionsInEveryKindOfCall() {
        LongAdder comparisons = new LongAdder();
        List<CountingKey> keys = Caches.range(4000).stream()
                .map(id -> new CountingKey(id, comparisons))
                .toList();
        MapSource<CountingKey, String> counted = new MapSource<>();
        Cache<CountingKey, String> cache = caches.create(counted.readAndWriteThrough(caches.configuration())
                .setStoreByValue(false)
                .setStatisticsEnabled(true)
                .setMaxEntries(keys.size() / 2));

        for (Runnable calls : List.<Runnable>of(
                () -> keys.forEach(key -> cache.put(key, "v")),
                () -> keys.forEach(cache::get),
                () -> cache.putAll(Caches.each(keys, "v")),
                () -> cache.getAll(new LinkedHashSet<>(keys)),
                () -> cache.removeAll(new LinkedHashSet<>(keys)))) {
            comparisons.reset();
            calls.run();
            // A linear search takes thousands for each key.
            assertThat(comparisons.sum() / keys.size()).isLessThan(600);
        }
    }

    @Test
    void collidingKeysOfManyClassesAndWithoutAnOrderAreAllKept() {
        Cache<Object, Integer> cache =
                caches.create(caches.<Object, Integer>configuration().setStoreByValue(false));
        LongAdder comparisons = new LongAdder();
        for (int id = 0; id < 200; id++) {
            cache.put(new UnorderedKey(id), id);
            cache.put(new CountingKey(id, comparisons), -id);
        }

        for (int id = 0; id < 200; id++) {
            assertThat(cache.getAndRemove(new UnorderedKey(id))).isEqualTo(id);
            assertThat(cache.getAndRemove(new CountingKey(id, comparisons))).isEqualTo(-id);
        }
        assertThat(Caches.contents(cache)).isEmpty();
    }
}
