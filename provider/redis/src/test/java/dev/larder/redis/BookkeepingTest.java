package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Larder keeps and sends beside the entries stays small. */
class BookkeepingTest extends OnOwnServer {
    private static Set<Integer> keys(int count) {
        return IntStream.range(0, count).boxed().collect(Collectors.toSet());
    }

    private long bytesWrittenBy(Runnable calls) {
        try (RedisProcess replica = RedisProcess.start("replicaof " + RedisProcess.HOST + " " + redis.port())) {
            Eventually.until(() -> replica.info("master_link_status").equals("up"));
            long before = Long.parseLong(redis.info("master_repl_offset"));
            calls.run();
            return Long.parseLong(redis.info("master_repl_offset")) - before;
        }
    }

    @Test
    void loadsThatFindNothingOrFailLeaveNothing() {
        MapSource<Integer, Integer> source = new MapSource<>();
        Cache<Integer, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.getAll(keys(1000));
        cache.get(-1);
        cache.invoke(-2, (entry, arguments) -> entry.getValue());
        source.onLoad(loaded -> {
            throw new IllegalStateException();
        });
        assertThatThrownBy(() -> cache.get(-3)).isInstanceOf(CacheLoaderException.class);

        Eventually.passes(() -> assertThat(redis.keys("*")).containsExactly(named("state")));
    }

    @Test
    void absentKeysDoNotStayInTheTrackingTable() {
        Cache<Integer, Integer> cache = nodeWithLocalCache();
        cache.getAll(keys(3000));
        for (int key = -100; key < 0; key++) {
            cache.get(key);
            cache.containsKey(key - 100);
            cache.remove(key - 200);
        }

        Eventually.passes(() ->
                assertThat(Long.parseLong(redis.info("tracking_total_keys"))).isBetween(1L, 10L));
    }

    @Test
    void eventsTakeASmallShareOfTheServersMemory() {
        redis.call("CONFIG", "SET", "maxmemory", "16mb", "maxmemory-policy", "volatile-lru");
        Cache<Integer, byte[]> other = nodes.open("other", configuration());
        other.putAll(keys(500).stream().collect(Collectors.toMap(key -> key, key -> new byte[10_000])));
        Cache<String, byte[]> cache = node();
        RecordingListener.listenTo(cache);

        IntStream.range(0, 200).forEach(i -> cache.put("a", new byte[50_000]));

        assertThat(redis.info("evicted_keys")).isEqualTo("0");
        assertThat((Long) redis.call("MEMORY", "USAGE", named("events"), "SAMPLES", 0))
                .isLessThan(3 << 20);
    }

    @Test
    void oneLongValueDoesNotPushOutOtherEvents() {
        RecordingListener.listenTo(node());
        Cache<Integer, Object> cache = node();
        cache.putAll(keys(2000).stream().collect(Collectors.toMap(key -> key, key -> key)));
        cache.put(-1, new byte[1 << 20]);

        assertThat(redis.call("XLEN", named("events"))).isEqualTo(2001L);
    }

    @Test
    void holdsOfABulkWriteAreRenewedManyToAScript() {
        MapSource<Integer, Integer> source = new MapSource<>();
        Cache<Integer, Integer> cache = nodes.open(source.readAndWriteThrough(
                Nodes.eternal(Nodes.settings(redis.uri()).withTimeout(Duration.ofSeconds(6)))));
        source.onChange(changed -> {
            source.onChange(later -> {});
            Object firstEnd = redis.call("ZSCORE", named("deadlines"), "i0");
            redis.call("CONFIG", "RESETSTAT");
            Eventually.until(() -> !firstEnd.equals(redis.call("ZSCORE", named("deadlines"), "i0")));
        });

        cache.putAll(keys(2000).stream().collect(Collectors.toMap(key -> key, key -> key)));

        assertThat(redis.calls("evalsha")).isLessThan(200);
    }

    @Test
    void idleCacheSendsAlmostNothing() {
        Cache<String, Integer> cache = nodeWithLocalCache();
        RecordingListener.listenTo(cache);
        cache.put("a", 1);

        Eventually.passes(() -> {
            long scripts = redis.calls("evalsha");
            Eventually.afterAtLeast(Duration.ofSeconds(1));
            assertThat(redis.calls("evalsha")).isEqualTo(scripts);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callsThatChangeNothingDoNotWriteTheValue(boolean sliding) {
        Cache<String, byte[]> cache = nodes.open(new MapSource<String, byte[]>()
                .readAndWriteThrough(configuration())
                .setExpiry(sliding ? Expiry.sliding(HOUR) : Expiry.never()));
        byte[] value = new byte[100_000];
        cache.put("a", value);
        cache.get("a");

        assertThat(bytesWrittenBy(() -> {
                    for (int i = 0; i < 10; i++) {
                        assertThat(cache.<byte[]>invoke("a", (entry, arguments) -> entry.getValue()))
                                .isEqualTo(value);
                        assertThat(cache.putIfAbsent("a", new byte[1])).isFalse();
                        assertThat(cache.remove("a", new byte[1])).isFalse();
                    }
                }))
                .isBetween(1L, value.length / 2L);
    }

    @Test
    void holdOnALongValueStillKeepsWritersOut() {
        List<Cache<String, String>> caches = List.of(node(), nodeWithLocalCache());
        caches.get(0).put("a", "x".repeat(1000));

        Threads.together(
                4,
                thread -> IntStream.range(0, 50)
                        .forEach(i -> caches.get(thread % 2).invoke("a", (entry, arguments) -> {
                            entry.setValue(entry.getValue() + "x");
                            return null;
                        })));
        assertThat(caches.get(0).get("a")).hasSize(1200);

        List<CompletableFuture<Void>> write = new ArrayList<>();
        caches.get(0).invoke("a", (entry, arguments) -> {
            long scripts = redis.calls("evalsha");
            write.add(Threads.start(() -> caches.get(1).put("a", "later")));
            Eventually.until(() -> redis.calls("evalsha") > scripts + 10);
            entry.setValue("earlier");
            return null;
        });
        write.get(0).join();
        assertThat(caches.get(0).get("a")).isEqualTo("later");
        assertThat(redis.keys("*claims")).isEmpty();
    }

    @Test
    void nodeThatHasWaitedGetsTheKeyBeforeTheHoldersNextCall() {
        Cache<String, Integer> busy = node();
        Cache<String, Integer> other = node();
        List<CompletableFuture<Void>> write = new ArrayList<>();

        // A place in line is short, so on a loaded machine one may lapse.
        Eventually.passes(() -> {
            write.forEach(CompletableFuture::join);
            busy.put("n", 0);
            Counters.increment(busy, "n", () -> {
                write.add(Threads.start(() -> other.put("n", 100)));
                Eventually.until(() -> !redis.keys("*claims").isEmpty());
            });
            assertThat(Counters.increment(busy, "n")).isEqualTo(101);
        });
    }

    @Test
    void everyKeyOfAClosedCacheHasAnExpiry() {
        Cache<String, Integer> cache =
                nodes.open(this.<String, Integer>configuration().setExpiry(Expiry.sliding(HOUR)));
        RecordingListener.listenTo(cache);
        cache.put("a", 1);
        cache.get("a");
        cache.close();

        assertThat(redis.keys("*"))
                .contains(named("state"), named("deadlines"), named("events"))
                .allSatisfy(key -> assertThat((Long) redis.call("TTL", key)).isBetween(1L, 86_400L));
        assertThat((Long) redis.call("TTL", named("deadlines"))).isGreaterThan(HOUR.toSeconds() - 60);
    }
}
