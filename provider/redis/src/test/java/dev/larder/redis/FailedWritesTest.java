package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheUnavailableException;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that the server did not take. It refuses them for want of replicas, and goes on answering reads. */
class FailedWritesTest extends OnOwnServer {
    private static final Map<String, Integer> OLD = Map.of("a", 1, "b", 1, "c", 1, "untouched", 1);

    private void whileWritesAreRefused(Runnable calls) {
        redis.call("CONFIG", "SET", "min-replicas-to-write", 1);
        try {
            calls.run();
        } finally {
            redis.call("CONFIG", "SET", "min-replicas-to-write", 0);
        }
    }

    private static void assertUnavailable(Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(CacheUnavailableException.class);
    }

    @Test
    void keysOfFailedPutsAndRemovesAreDroppedBeforeThisNodeReadsThem() {
        Cache<String, Integer> cache = nodeWithLocalCache();
        cache.putAll(OLD);
        cache.getAll(OLD.keySet());

        whileWritesAreRefused(() -> {
            assertUnavailable(() -> cache.put("a", 2));
            assertUnavailable(() -> cache.remove("b"));
            assertUnavailable(() -> cache.putAll(Map.of("c", 2)));
            assertUnavailable(() -> cache.get("a"));
            assertThat(cache.get("untouched")).isEqualTo(1);
        });

        assertThat(cache.getAll(OLD.keySet())).containsOnlyKeys("untouched");
    }

    @Test
    void theyAreDroppedForOtherNodesWithNoFurtherCall() {
        Cache<String, Integer> cache = node();
        Cache<String, Integer> other = node();
        cache.putAll(OLD);
        List<String> heard = RecordingListener.listenTo(other);

        whileWritesAreRefused(() -> assertUnavailable(() -> cache.put("a", 2)));

        Eventually.passes(() -> assertThat(heard).contains("REMOVED a=1"));
        assertThat(other.get("a")).isNull();
    }

    @Test
    void writeAfterTheOutageStays() {
        LarderCache<String, Integer> cache = node();
        whileWritesAreRefused(() -> assertUnavailable(() -> cache.put("a", 2)));

        cache.put("a", 3);
        assertThat(cache).hasSize(1);
        assertThat(cache.get("a")).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"clear", "removeAll", "too many keys"})
    void cacheIsClearedAfter(String failure) {
        Cache<Object, Integer> cache = node();
        cache.putAll(OLD);

        whileWritesAreRefused(() -> assertUnavailable(() -> {
            switch (failure) {
                case "clear" -> cache.clear();
                case "removeAll" -> cache.removeAll();
                default -> cache.removeAll(IntStream.range(0, 21_000).boxed().collect(Collectors.toSet()));
            }
        }));

        Eventually.recovers(() -> assertThat(cache.getAll(OLD.keySet())).isEmpty());
    }

    @Test
    void failedProcessorsLocksAndConditionalWritesDropNothing() {
        LarderCache<String, Integer> cache = node();
        cache.putAll(OLD);

        whileWritesAreRefused(() -> {
            assertThatThrownBy(() -> Counters.increment(cache, "a")).isInstanceOf(CacheException.class);
            assertUnavailable(() -> cache.replace("b", 1, 2));
            assertUnavailable(() -> cache.lock("c", HOUR, Duration.ZERO));
        });

        assertThat(cache.getAll(OLD.keySet())).isEqualTo(OLD);
    }

    @Test
    void cacheWithEvictionOffIsLeftAsItIs() {
        Cache<String, Integer> cache =
                nodes.open(this.<String, Integer>configuration().setEvictionEnabled(false));
        cache.putAll(OLD);

        whileWritesAreRefused(() -> {
            assertUnavailable(() -> cache.put("a", 2));
            assertUnavailable(cache::clear);
        });

        assertThat(cache.getAll(OLD.keySet())).isEqualTo(OLD);
    }

    @Test
    void processorWhoseWriterRanLeavesNoOldValue() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.put("a", 1);
        source.onChange(changed -> redis.call("CONFIG", "SET", "min-replicas-to-write", 1));

        assertThatThrownBy(() -> Counters.increment(cache, "a")).isInstanceOf(CacheException.class);
        redis.call("CONFIG", "SET", "min-replicas-to-write", 0);

        assertThat(cache.containsKey("a")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"putAndUnlock", "put", "putAll", "remove"})
    void writeThatCannotFetchEarlierEventsAfterItsWriterLeavesNoOldValue(String call) {
        MapSource<String, Integer> source = new MapSource<>();
        LarderCache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<String, Integer> other = node();
        cache.put("a", 1);
        // The background stays in this listener, so the write has to fetch the events for itself.
        CompletableFuture<Void> written = new CompletableFuture<>();
        RecordingListener<String, Integer> listener = new RecordingListener<String, Integer>().onEvent(event -> {
            if (event.key().equals("slow")) {
                written.join();
            }
        });
        cache.registerCacheEntryListener(listener.synchronous());
        other.put("slow", 1);
        Eventually.until(() -> !listener.events().isEmpty());
        EntryLock<Integer> lock = cache.lock("a", HOUR, Duration.ZERO);
        other.put("unheard", 1);
        source.onChange(changed -> redis.call("ACL", "SETUSER", "default", "-xrange"));

        try {
            assertThatThrownBy(() -> {
                        switch (call) {
                            case "putAndUnlock" -> lock.putAndUnlock(2);
                            case "put" -> cache.put("a", 2);
                            case "putAll" -> cache.putAll(Map.of("a", 2));
                            default -> cache.remove("a");
                        }
                    })
                    .isInstanceOf(CacheException.class);
        } finally {
            redis.call("ACL", "SETUSER", "default", "+xrange");
            written.complete(null);
        }

        assertThat(cache.containsKey("a")).isFalse();
    }

    @Test
    void everyKindOfReadGoesOn() {
        LarderCache<String, Integer> sliding =
                nodes.open(Nodes.<String, Integer>eternal(Nodes.withLocalCache(redis.uri()))
                        .setExpiry(Expiry.sliding(HOUR)));
        LarderCache<String, Integer> plain = node();
        sliding.putAll(OLD);

        whileWritesAreRefused(() -> {
            for (LarderCache<String, Integer> cache : List.of(sliding, plain)) {
                assertThat(cache.get("a")).isEqualTo(1);
                assertThat(cache.get("b", HOUR)).isEqualTo(1);
                assertThat(cache.getEntry("c").getValue()).isEqualTo(1);
                assertThat(cache).hasSize(OLD.size());
                assertThat(cache.metrics().entries()).isEqualTo(OLD.size());
            }
        });
    }

    @Test
    void metricsGiveTheLastCountWhileTheServerIsDown() {
        LarderCache<String, Integer> cache = node();
        cache.putAll(OLD);
        cache.metrics();
        redis.kill();
        assertThat(cache.metrics().entries()).isEqualTo(OLD.size());
    }

    @Test
    void bulkWriteWithAListenerThatLosesOneHoldLeavesNoOldValue() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.putAll(Map.of("a", 1, "b", 1, "c", 1));
        RecordingListener.listenTo(cache);
        Object unheld = redis.call("GET", named(":sb"));
        source.onChange(changed -> redis.call("SET", named(":sb"), unheld));

        assertThatThrownBy(() -> cache.putAll(Map.of("a", 2, "b", 2, "c", 2))).hasMessageContaining("lost its hold");
        assertThat(node().getAll(Set.of("a", "b", "c"))).isEqualTo(Map.of("a", 2, "c", 2));
    }
}
