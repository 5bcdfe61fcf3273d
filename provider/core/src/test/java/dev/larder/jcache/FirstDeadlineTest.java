package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Entries that were stored before their cache had any deadline, and so have no room for one. */
class FirstDeadlineTest extends CacheTestBase {
    private static final Duration SECOND = Duration.ofSeconds(1);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void entriesKeepValueVersionAndWeightAndThenExpire(boolean colliding) {
        LarderCache<String, String> cache = caches.create(strings());
        List<String> keys = Caches.range(100).stream()
                .map(index -> colliding ? Caches.collidingString(index, 7) : "k" + index)
                .toList();
        keys.forEach(key -> cache.put(key, key));
        List<Long> versions =
                keys.stream().map(key -> cache.getEntry(key).version()).toList();
        long bytes = cache.metrics().bytes();

        keys.forEach(key -> cache.resetTimeout(key, SECOND));

        assertThat(keys).map(cache::get).isEqualTo(keys);
        assertThat(keys).map(key -> cache.getEntry(key).version()).isEqualTo(versions);
        assertThat(cache.metrics().bytes()).isEqualTo(bytes);
        advanceMillis(1000);
        assertThat(keys).noneMatch(cache::containsKey);
        assertThat(cache.metrics().bytes()).isZero();
    }

    @Test
    void lockOutlivesTheEntrysFirstTimeout() {
        LarderCache<String, String> cache = caches.create(strings());
        cache.put("a", "v");
        EntryLock<String> lock = cache.getAndLock("a", Duration.ofHours(1));

        cache.resetTimeout("a", SECOND);
        advanceMillis(2000);

        assertThat(cache.get("a")).isEqualTo("v");
        lock.unlock();
        assertThat(cache.get("a")).isNull();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1000})
    void openIteratorGivesTheNewValuesOrNoneOnceTheyHaveExpired(int millis) {
        LarderCache<String, String> cache = caches.create(strings());
        Caches.range(1000).forEach(index -> cache.put("k" + index, "old"));
        Iterator<Cache.Entry<String, String>> iterator = cache.iterator();
        iterator.next();

        Caches.range(1000).forEach(index -> cache.put("k" + index, "new", SECOND));
        advanceMillis(millis);

        List<String> values = new ArrayList<>();
        iterator.forEachRemaining(entry -> values.add(entry.getValue()));
        assertThat(values).hasSize(millis == 0 ? 999 : 0).doesNotContain("old");
    }

    @Test
    void clearThatWaitsForAnEntrysFirstTimeoutDropsTheEntry() {
        LarderCache<String, String> cache = caches.create(source.writeThrough(strings()));
        cache.put("a", "old");
        source.onChange(key -> gate.pass());
        Task<Void> write = Task.run(() -> cache.put("a", "new", SECOND));
        gate.awaitArrival();
        Task<Void> clear = Task.run(cache::clear).awaitBlocked();

        gate.open();
        write.join();
        clear.join();

        assertThat(cache.get("a")).isNull();
    }

    @Test
    void racingCallsMissNoEntryAndLoseNoUpdate() {
        LarderCache<Integer, Integer> cache = caches.create();
        List<Integer> keys = Caches.range(20_000);
        keys.forEach(key -> cache.put(key, 0));

        Race.run(4, thread -> {
            for (int key : keys) {
                assertThat(cache.resetTimeout(key, SECOND)).isTrue();
                cache.invoke(key, (entry, arguments) -> {
                    entry.setValue(entry.getValue() + 1);
                    return null;
                });
                assertThat(cache.get(Math.min(key + 1, keys.size() - 1))).isNotNull();
            }
        });

        assertThat(keys).allMatch(key -> cache.get(key) == 4);
    }
}
