package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LocalCacheSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalCacheTest extends OnOwnServer {
    private static final Duration SHORT = Duration.ofMillis(300);

    private <K, V> LarderCache<K, V> nodeWith(LocalCacheSettings local) {
        return nodes.open(Nodes.settings(redis.uri()).withLocalCache(local));
    }

    /** Changes a value behind the scripts' back, which only a read from the server can show. */
    private void overwriteDigit(String key, int digit) {
        redis.call("SETRANGE", named(":s" + key), 35, digit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "remove", "clear", "flush", "resetTimeout"})
    void pushEndsTheCopy(String change) {
        Cache<String, Integer> reader = nodeWithLocalCache();
        LarderCache<String, Integer> writer = node();
        writer.put("a", 1);
        awaitLocalCopy(redis, reader, "a");

        switch (change) {
            case "put" -> writer.put("a", 2);
            case "remove" -> writer.remove("a");
            case "clear" -> writer.clear();
            case "flush" -> redis.call("FLUSHALL");
            default -> writer.resetTimeout("a", Duration.ofMillis(1));
        }
        Eventually.passes(() -> assertThat(reader.get("a")).isEqualTo(change.equals("put") ? 2 : null));
    }

    @Test
    void noCopyStaysStaleBesideARacingWriter() {
        Cache<Integer, Integer> reader = nodeWithLocalCache();
        Cache<Integer, Integer> writer = node();
        Map<Integer, Integer> old = IntStream.range(0, 1000).boxed().collect(Collectors.toMap(i -> i, i -> 0));
        writer.putAll(old);
        AtomicInteger current = new AtomicInteger();

        Threads.together(3, thread -> {
            for (int key = 0; key < old.size(); key = current.get()) {
                if (thread == 0) {
                    writer.put(key, 1);
                    current.incrementAndGet();
                } else {
                    reader.get(key);
                }
            }
        });
        Eventually.passes(() -> assertThat(reader.getAll(old.keySet())).doesNotContainValue(0));
    }

    @Test
    void nodeReadsItsOwnWritesWithoutNotifications() {
        Cache<String, Integer> cache = nodeWith(new LocalCacheSettings(10, HOUR, false, HOUR));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> reader = Threads.start(() -> {
            while (!done.get()) {
                cache.get("a");
                LockSupport.parkNanos(1);
            }
        });
        try {
            for (int value = 0; value < 500; value++) {
                cache.put("a", value);
                assertThat(cache.get("a")).isEqualTo(value);
            }
        } finally {
            done.set(true);
        }
        reader.join();
    }

    @Test
    void withoutNotificationsOnlyTheTimeoutEndsACopy() {
        Cache<String, Integer> patient = nodeWith(new LocalCacheSettings(10, HOUR, false, Duration.ofMillis(1)));
        Cache<String, Integer> brief = nodeWith(new LocalCacheSettings(10, SHORT, false, HOUR));
        Cache<String, Integer> writer = node();
        writer.put("a", 1);
        patient.get("a");
        brief.get("a");
        writer.put("a", 2);
        Eventually.afterAtLeast(SHORT);

        assertThat(patient.get("a")).isEqualTo(1);
        assertThat(brief.get("a")).isEqualTo(2);
    }

    @Test
    void timeoutAppliesWithNotificationsToo() {
        Cache<String, Integer> cache = nodeWith(new LocalCacheSettings(10, SHORT, true, HOUR));
        cache.put("a", 1);
        awaitLocalCopy(redis, cache, "a");
        // The one change that the server does not push.
        redis.call("SWAPDB", 0, 1);
        Eventually.afterAtLeast(SHORT);
        assertThat(cache.get("a")).isNull();
    }

    @Test
    void changesArePolledWhereTheServerRefusesToPush() {
        redis.call("ACL", "SETUSER", "default", "-client|tracking");
        Cache<String, Integer> reader = nodeWith(new LocalCacheSettings(10, HOUR, true, Duration.ofMillis(100)));
        Cache<String, Integer> writer = node();
        writer.putAll(Map.of("changed", 1, "removed", 1, "same", 1));
        Set<String> keys = Set.of("changed", "removed", "same");
        reader.getAll(keys);
        overwriteDigit("same", 9);

        writer.put("changed", 2);
        writer.remove("removed");
        Eventually.passes(() -> assertThat(reader.getAll(keys)).isEqualTo(Map.of("changed", 2, "same", 1)));
        assertThat(redis.info("tracking_clients")).isEqualTo("0");
    }

    @Test
    void leastRecentlyUsedCopyMakesRoom() {
        Cache<String, Integer> cache = nodeWith(new LocalCacheSettings(2, HOUR, false, HOUR));
        cache.putAll(Map.of("a", 1, "b", 1, "c", 1));
        List.of("a", "b", "a", "c").forEach(cache::get);
        List.of("a", "b", "c").forEach(key -> overwriteDigit(key, 2));

        assertThat(Stream.of("a", "c", "b").map(cache::get)).containsExactly(1, 1, 2);
    }

    @Test
    void boundedReadCountsTheAgeFromBeforeTheCopyWasMade() {
        LarderCache<String, Integer> cache = nodeWithLocalCache();
        node().put("a", 1);
        Eventually.afterAtLeast(SHORT);
        awaitLocalCopy(redis, cache, "a");

        assertThat(cache.get("a", HOUR)).isEqualTo(1);
        assertThat(cache.get("a", SHORT)).isNull();
    }

    @Test
    void slidingReadKeepsOtherNodesCopiesAndALocalHitDoesNotSlide() {
        Cache<String, Integer> local = nodes.open(Nodes.<String, Integer>eternal(Nodes.withLocalCache(redis.uri()))
                .setExpiry(Expiry.sliding(HOUR)));
        Cache<String, Integer> other =
                nodes.open(this.<String, Integer>configuration().setExpiry(Expiry.sliding(HOUR)));
        other.put("a", 1);
        other.get("a");
        local.get("a");
        Object beforeSlide = redis.call("ZSCORE", named("deadlines"), "sa");

        other.get("a");
        Object afterSlide = redis.call("ZSCORE", named("deadlines"), "sa");
        // Its reply comes after any push for the other node's read.
        local.get("absent");
        assertThat(local.get("a")).isEqualTo(1);
        assertThat(redis.call("ZSCORE", named("deadlines"), "sa"))
                .isEqualTo(afterSlide)
                .isNotEqualTo(beforeSlide);
    }
}
