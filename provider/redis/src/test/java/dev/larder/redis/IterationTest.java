package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.redis.testing.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

class IterationTest extends OnOwnServer {
    private static Map<Integer, Integer> entries(int count, int value) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(key -> key, key -> value));
    }

    @Test
    void entriesComeManyToARequest() {
        Cache<Integer, Integer> cache = node();
        cache.putAll(entries(3000, 1));
        redis.call("CONFIG", "RESETSTAT");

        assertThat(cache).hasSize(3000);
        assertThat(redis.calls("evalsha")).isLessThan(300);
    }

    @Test
    void entryThatExpiresAfterItWasReadAheadIsNotGiven() {
        LarderCache<Integer, Integer> cache = node();
        cache.putAll(entries(200, 1));
        LarderCache<Integer, Integer> other = node();
        Duration ttl = Duration.ofMillis(60);
        entries(200, 1).keySet().forEach(key -> other.resetTimeout(key, ttl));
        long allGone = System.nanoTime() + ttl.toNanos();

        Iterator<Cache.Entry<Integer, Integer>> entries = cache.iterator();
        for (int taken = 0; taken < 10 && entries.hasNext(); taken++) {
            entries.next();
        }
        Eventually.until(() -> System.nanoTime() - allGone > 0);

        assertThat(entries).isExhausted();
    }

    @Test
    void ownWritesShowInEntriesThatWereReadAhead() {
        Cache<Integer, Integer> cache = node();
        cache.putAll(entries(100, 1));
        Iterator<Cache.Entry<Integer, Integer>> entries = cache.iterator();
        IntStream.range(0, 20).forEach(i -> entries.next());

        cache.putAll(entries(100, 2));
        assertThat(entries.next().getValue()).isEqualTo(2);
        cache.clear();
        assertThat(entries).isExhausted();
    }

    @Test
    void iterationGoesOnOverANewConnection() {
        Cache<Integer, Integer> cache = node();
        cache.putAll(entries(3000, 1));
        Iterator<Cache.Entry<Integer, Integer>> entries = cache.iterator();
        List<Integer> seen = new ArrayList<>(List.of(entries.next().getKey()));

        // A restart gives the keys other places in the server's table.
        redis.call("SAVE");
        redis.kill();
        redis.restart();
        Eventually.recovers(() -> assertThat(cache.get(0)).isEqualTo(1));

        entries.forEachRemaining(entry -> seen.add(entry.getKey()));
        assertThat(seen).hasSize(3000).doesNotHaveDuplicates();
    }
}
