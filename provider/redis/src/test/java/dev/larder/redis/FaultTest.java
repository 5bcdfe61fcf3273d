package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LockLostException;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Relay;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class FaultTest extends OnOwnServer {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    /** Allows for a loaded machine, and is still far from a client's default of a minute. */
    private static final Duration IN_TIME = TIMEOUT.plusSeconds(5);

    private LarderCache<String, Integer> impatientNodeWithACopy() {
        AtomicReference<LarderCache<String, Integer>> cache = new AtomicReference<>();
        Eventually.recovers(
                () -> cache.set(nodes.open(Nodes.withLocalCache(redis.uri()).withTimeout(TIMEOUT))));
        Eventually.recovers(() -> {
            cache.get().put("a", 1);
            awaitLocalCopy(redis, cache.get(), "a");
        });
        return cache.get();
    }

    private void assertFailsInTime(ThrowingCallable call) {
        long start = System.nanoTime();
        assertThatThrownBy(call).isInstanceOf(CacheException.class).hasMessageContainingAll(nodes.cacheName(), "Redis");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(IN_TIME);
    }

    private void assertCopiesFollowWrites(Cache<String, Integer> cache) {
        Cache<String, Integer> other = node();
        other.put("a", 2);
        Eventually.recovers(() -> awaitLocalCopy(redis, cache, "a"));
        other.put("a", 3);
        Eventually.recovers(() -> assertThat(cache.get("a")).isEqualTo(3));
    }

    @Test
    void stoppedServerFailsCallsAndEndsCopiesAndARestartedOneIsFound() {
        LarderCache<String, Integer> cache = impatientNodeWithACopy();
        long version = node().getEntry("a").version();
        redis.kill();

        assertFailsInTime(() -> cache.put("b", 1));
        assertFailsInTime(() -> cache.get("a"));
        assertFailsInTime(() -> cache.getAll(Set.of("a", "b")));
        assertFailsInTime(() -> cache.putAll(Map.of("a", 1, "b", 1)));
        assertFailsInTime(() -> Counters.increment(cache, "a"));
        assertFailsInTime(() -> cache.lock("a", HOUR, HOUR));
        assertFailsInTime(() -> cache.iterator().hasNext());
        assertFailsInTime(cache::clear);

        redis.restart();
        Eventually.recovers(() -> assertThat(cache.get("a")).isNull());
        assertCopiesFollowWrites(cache);
        Eventually.recovers(() -> assertThat(cache.getEntry("a").version()).isGreaterThan(version));
    }

    @Test
    void frozenServerEndsCopiesWithNoCallAndFailsCallsInTime() {
        LarderCache<String, Integer> cache = impatientNodeWithACopy();
        redis.freeze();

        Eventually.passes(() -> assertFailsInTime(() -> cache.get("a")));
        assertFailsInTime(() ->
                cache.putAll(IntStream.range(0, 50).boxed().collect(Collectors.toMap(i -> "k" + i, i -> i))));
        redis.thaw();
        assertCopiesFollowWrites(cache);
    }

    @Test
    void writeWhoseReplyIsLostIsAppliedOnceAndThenDropped() throws IOException {
        try (Relay relay = new Relay(redis)) {
            Cache<String, String> cache = nodes.open(Nodes.withLocalCache(relay.uri()));
            List<String> heard = RecordingListener.listenTo(node());
            cache.put("a", "first");
            awaitLocalCopy(redis, cache, "a");

            relay.cutAfter("unanswered");
            assertThatThrownBy(() -> cache.put("a", "unanswered"))
                    .isInstanceOf(CacheException.class)
                    .hasMessageContaining("once or not at all");
            Eventually.recovers(() -> assertThat(cache.get("a")).isNull());

            Eventually.passes(() -> assertThat(heard)
                    .containsExactly("CREATED a=first", "UPDATED a=unanswered from first", "REMOVED a=unanswered"));
            assertThat(relay.count("unanswered")).isEqualTo(1);
        }
    }

    @Test
    void ownListenerIsToldWhenTheOutcomeOfAProcessorIsUnknown() throws IOException {
        try (Relay relay = new Relay(redis)) {
            Cache<String, Integer> cache = nodes.open(Nodes.settings(relay.uri()));
            cache.put("n", 987_654_320);
            List<String> heard = RecordingListener.listenTo(cache);

            relay.cutAfter("987654321");
            assertThatThrownBy(() -> Counters.increment(cache, "n")).isInstanceOf(CacheException.class);
            Eventually.passes(() -> assertThat(heard).containsExactly(RecordingListener.MISSED));
            assertThat(Counters.increment(cache, "n")).isEqualTo(987_654_322);
        }
    }

    @Test
    void flushEndsCopiesLocksAndRunningProcessors() {
        LarderCache<String, Integer> cache = nodeWithLocalCache();
        cache.put("a", 1);
        awaitLocalCopy(redis, cache, "a");
        EntryLock<Integer> lock = cache.lock("locked", HOUR, Duration.ZERO);

        assertThatThrownBy(() -> Counters.increment(cache, "n", () -> {
                    redis.call("FLUSHALL");
                    redis.call("SCRIPT", "FLUSH");
                }))
                .isInstanceOf(CacheException.class)
                .hasStackTraceContaining("lost its hold");
        assertThat(cache.get("n")).isNull();
        Eventually.passes(() -> assertThat(cache.get("a")).isNull());
        assertThatThrownBy(() -> lock.putAndUnlock(1)).isInstanceOf(LockLostException.class);
        assertCopiesFollowWrites(cache);
    }

    @Test
    void writeThroughThatLostItsHoldLeavesNoEntryThatDiffersFromTheSource() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.put("a", 1);
        Object unheld = redis.call("GET", named(":sa"));
        // As after a failover to a replica that never heard of the hold.
        source.onChange(changed -> redis.call("SET", named(":sa"), unheld));

        assertThatThrownBy(() -> cache.put("a", 2)).hasMessageContaining("the entry was dropped");
        assertThat(cache.get("a")).isEqualTo(2);
    }

    @Test
    void entryThatDiffersFromTheSourceIsDroppedAlsoIfAnotherNodeHoldsItsKey() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<String, Integer> other = node();
        cache.put("a", 1);
        Object unheld = redis.call("GET", named(":sa"));
        CompletableFuture<Void> holding = new CompletableFuture<>();
        List<CompletableFuture<Void>> look = new ArrayList<>();
        source.onChange(changed -> {
            redis.call("SET", named(":sa"), unheld);
            look.add(Threads.start(() -> other.invoke("a", (entry, arguments) -> {
                long scripts = redis.calls("evalsha");
                holding.complete(null);
                // Long enough for the failed commit, the removal, and a few attempts to take the key.
                Eventually.until(() -> redis.calls("evalsha") > scripts + 8);
                return null;
            })));
            holding.join();
        });

        assertThatThrownBy(() -> cache.put("a", 2)).hasMessageContaining("the entry was dropped");

        look.get(0).join();
        assertThat(other.containsKey("a")).isFalse();
    }

    @Test
    void killedNodeFreesItsLockAndItsProcessorsKey() throws IOException {
        LarderCache<String, Integer> cache = node();
        cache.put("counter", 10);
        Process other = OtherJvm.start(redis.uri(), nodes.cacheName());
        try (BufferedReader output = other.inputReader()) {
            assertThat(output.lines().anyMatch(OtherJvm.READY::equals)).isTrue();
            assertThat(redis.call("ZCARD", named("deadlines"))).isEqualTo(2L);
        } finally {
            other.destroyForcibly().onExit().join();
        }

        assertThat(cache.get("counter")).isEqualTo(10);
        assertThat(Counters.increment(cache, "counter")).isEqualTo(11);
        cache.lock("locked", HOUR, Nodes.PATIENT).putAndUnlock(1);
    }

    @Test
    void cacheThatIsCreatedWhileItsServerIsDownConnectsLater() {
        redis.kill();
        Cache<String, Integer> cache = nodeWithLocalCache();
        List<String> heard = RecordingListener.listenTo(cache);
        assertFailsInTime(() -> cache.put("a", 1));

        redis.restart();
        Eventually.passes(() -> assertThat(heard).contains(RecordingListener.MISSED));
        Eventually.recovers(() -> assertThat(cache.get("a")).isNull());
        assertCopiesFollowWrites(cache);
        Eventually.passes(() -> assertThat(heard).contains("UPDATED a=3 from 2"));
    }
}
