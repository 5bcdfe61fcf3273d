package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.EntryLockedException;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LocalCacheSettings;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RedisSettings;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.redis.connection.ScriptCalls;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Relay;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AcrossNodesTest extends OnOwnServer {
    @Test
    void invokeLosesNoUpdate() {
        List<Cache<String, Integer>> caches = List.of(node(), nodeWithLocalCache());
        Threads.together(
                4, thread -> IntStream.range(0, 250).forEach(i -> Counters.increment(caches.get(thread % 2), "n")));
        assertThat(caches.get(0).get("n")).isEqualTo(1000);
    }

    @Test
    void cacheAndSourceAgreeAfterRacingWrites() {
        MapSource<Integer, Integer> source = new MapSource<>();
        List<Cache<Integer, Integer>> caches = List.of(
                nodes.open(source.readAndWriteThrough(configuration())),
                nodes.open(source.readAndWriteThrough(configuration())));
        for (int round = 0; round < 20; round++) {
            Threads.together(4, thread -> {
                Cache<Integer, Integer> cache = caches.get(thread % 2);
                cache.putAll(Map.of(1, thread, 2, thread, 3, thread));
                cache.put(thread, -thread);
            });
            assertThat(caches.get(0).getAll(Set.of(0, 1, 2, 3))).isEqualTo(source.data());
        }
        assertThat(source.loadedKeys()).isEmpty();
    }

    @Test
    void writesWaitForAProcessorThatOutlastsItsFirstHold() {
        Cache<String, Integer> slow = nodes.open(Nodes.settings(redis.uri()).withTimeout(Duration.ofSeconds(3)));
        Cache<String, Integer> other = node();
        List<CompletableFuture<Void>> writes = new ArrayList<>();

        Counters.increment(slow, "n", () -> {
            writes.add(Threads.start(() -> other.put("n", 7)));
            writes.add(Threads.start(() -> other.putAll(Map.of("m", 7, "n", 7))));
            Eventually.afterAtLeast(Duration.ofMillis(3600));
            assertThat(other.get("n")).isNull();
            assertThat(writes).noneMatch(CompletableFuture::isDone);
        });
        writes.forEach(CompletableFuture::join);
        assertThat(slow.getAll(Set.of("m", "n"))).isEqualTo(Map.of("m", 7, "n", 7));
    }

    @Test
    void processorsOnTwoNodesThatWaitForEachOtherFreeTheirKeysWhenInterrupted() {
        List<Cache<Integer, Integer>> caches = List.of(node(), node());
        AtomicInteger holding = new AtomicInteger();
        AtomicInteger failed = new AtomicInteger();

        Threads.together(2, own -> {
            try {
                Counters.increment(caches.get(own), own, () -> {
                    holding.incrementAndGet();
                    Eventually.until(() -> holding.get() == 2);
                    if (own == 0) {
                        Thread.currentThread().interrupt();
                    }
                    Counters.increment(caches.get(own), 1 - own);
                });
            } catch (CacheException e) {
                failed.incrementAndGet();
            }
        });
        assertThat(failed).hasValue(1);
        assertThat(caches.get(0).getAll(Set.of(0, 1))).isEqualTo(Map.of(0, 1, 1, 1));
    }

    @Test
    void clearDuringAProcessorNeitherFailsItNorIsUndoneByIt() {
        Cache<String, Integer> one = node();
        Cache<String, Integer> other = node();
        one.put("n", 5);

        assertThat(Counters.increment(one, "n", () -> {
                    other.clear();
                    assertThat(other.get("n")).isNull();
                }))
                .isEqualTo(6);
        assertThat(one.get("n")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "remove", "clear", "flush"})
    void loadThatAnotherNodeOvertookIsNotStored(String change) {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> loading = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<String, Integer> other = node();
        source.data().put("a", 1);
        source.onLoad(loaded -> {
            switch (change) {
                case "put" -> other.put("a", 2);
                case "remove" -> other.remove("a");
                case "clear" -> other.clear();
                default -> redis.call("FLUSHALL");
            }
        });

        loading.get("a");
        assertThat(other.get("a")).isEqualTo(change.equals("put") ? 2 : null);
    }

    @Test
    void locksAndVersionsHoldOnEveryNode() {
        LarderCache<String, Integer> one = node();
        LarderCache<String, Integer> other = nodeWithLocalCache();
        one.put("a", 1);
        long version = other.getEntry("a").version();
        EntryLock<Integer> lock = one.getAndLock("a", HOUR);

        assertThatThrownBy(() -> other.getAndLock("a", HOUR)).isInstanceOf(EntryLockedException.class);
        CompletableFuture<Void> waiter = Threads.start(() -> {
            try (EntryLock<Integer> next = other.lock("a", HOUR, HOUR)) {
                assertThat(next.value()).isEqualTo(2);
            }
        });
        lock.putAndUnlock(2);
        waiter.join();
        assertThat(other.replaceIfVersion("a", version, 3)).isFalse();
    }

    @Test
    void sessionReadsItsWriteThroughANodeThatHasAnOldCopy() {
        MapSource<String, Integer> source = new MapSource<>();
        LocalCacheSettings deaf = new LocalCacheSettings(10, HOUR, false, HOUR);
        LarderCache<String, Integer> writer = nodes.open(source.readAndWriteThrough(configuration()));
        LarderCache<String, Integer> reader = nodes.open(source.readAndWriteThrough(
                Nodes.eternal(Nodes.settings(redis.uri()).withLocalCache(deaf))));
        writer.put("a", 1);
        reader.get("a");
        Session session = Session.start();
        writer.with(RequestOptions.defaults().withSession(session)).put("a", 2);

        assertThat(reader.get("a")).isEqualTo(1);
        assertThat(reader.with(RequestOptions.defaults().withSession(Session.resume(session.token())))
                        .get("a"))
                .isEqualTo(2);
    }

    @Test
    void pageThatOneNodeFetchedServesAnother() {
        Query<String> query = Query.of(String.class, "text", List.of(1));
        Page<String> page = new Page<>(List.of("a"), "next");
        node().with(RequestOptions.defaults()).page(query, null, (asked, continuation) -> page);

        assertThat(node().with(RequestOptions.defaults())
                        .page(query, null, (asked, continuation) -> new Page<>(List.of(), null)))
                .isEqualTo(page);
    }

    @Test
    void closeLeavesTheDataAndDestroyRemovesEveryKey() {
        LarderCache<String, Integer> first = node();
        RecordingListener.listenTo(first);
        first.put("a", 1, HOUR);
        first.lock("absent", HOUR, Duration.ZERO);
        first.close();

        Cache<String, Integer> second = node();
        assertThat(second.get("a")).isEqualTo(1);
        second.getCacheManager().destroyCache(nodes.cacheName());
        assertThat(redis.keys("*")).isEmpty();
    }

    @Test
    void oddNamesAndKeysNeverTouchAnotherCache() {
        List<String> odd =
                List.of("a", "a*", "*", "a:0}:s", "a:0", "{a}", "a?", "[a]", "a%002a", "a\\", "\ud800", "?", "}:q");
        CacheManager manager = nodes.manager();
        RedisSettings settings = Nodes.settings(redis.uri());
        List<Cache<String, String>> caches = odd.stream()
                .map(name -> manager.createCache(name, Nodes.<String, String>eternal(settings)))
                .toList();
        caches.forEach(cache -> odd.forEach(key -> cache.put(key, cache.getName())));

        for (Cache<String, String> cache : caches) {
            assertThat(cache)
                    .hasSize(odd.size())
                    .allMatch(entry -> entry.getValue().equals(cache.getName()));
            manager.destroyCache(cache.getName());
        }
        assertThat(redis.keys("*")).isEmpty();
    }

    @Test
    void getAndPutAreOneRequestEach() throws IOException {
        // At any moment the sweeper may check that a sample of the index, which has the sliding entry, still exists.
        Predicate<String> isNoSweep = request -> !ScriptCalls.runs(Scripts.PRUNE, request);
        try (Relay relay = new Relay(redis)) {
            for (Expiry expiry : List.of(Expiry.never(), Expiry.absolute(HOUR), Expiry.sliding(HOUR))) {
                Cache<String, Integer> cache = nodes.open(Nodes.<String, Integer>eternal(Nodes.settings(relay.uri()))
                        .setExpiry(expiry));
                cache.put("warm", 1);
                cache.get("warm");
                cache.remove("warm");
                String key = "key-" + expiry.kind();

                cache.put(key, 1);
                assertThat(relay.count(key, isNoSweep)).isEqualTo(1);
                assertThat(cache.get(key)).isEqualTo(1);
                assertThat(cache.remove(key)).isTrue();
                assertThat(relay.count(key, isNoSweep)).isEqualTo(3);
            }
        }
    }

    @Test
    void bulkCallsSendEveryKeyBeforeTheyWait() throws IOException {
        try (Relay relay = new Relay(redis)) {
            Cache<String, Integer> cache = nodes.open(Nodes.settings(relay.uri()));
            cache.put("warm", 1);
            cache.remove("warm");
            Map<String, Integer> entries =
                    IntStream.range(0, 600).boxed().collect(Collectors.toMap(i -> "bulk" + i, i -> i));

            relay.holdRepliesUntil("bulk", 600);
            cache.putAll(entries);
            relay.holdRepliesUntil("bulk", 1200);
            assertThat(cache.getAll(entries.keySet())).isEqualTo(entries);
            relay.holdRepliesUntil("bulk", 1800);
            cache.removeAll(entries.keySet());
            assertThat(redis.keys("*bulk*")).isEmpty();
        }
    }

    @Test
    void interruptNeitherFailsACallNorIsLost() {
        Cache<String, Integer> cache = node();
        Thread.currentThread().interrupt();
        cache.put("a", 1);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(cache.get("a")).isEqualTo(1);
    }

    @Test
    void closedCachesLeaveNoThreadAndOpenOnesOnlyDaemons() {
        Cache<String, Integer> cache = nodeWithLocalCache();
        RecordingListener.listenTo(cache);
        Counters.increment(cache, "a");
        assertThat(ownThreads()).isNotEmpty().allMatch(Thread::isDaemon);

        cache.getCacheManager().close();
        Eventually.passes(() -> assertThat(ownThreads()).isEmpty());
        Eventually.passes(() -> assertThat(redis.info("connected_clients")).isEqualTo("1"));
    }

    private static List<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(larder|lettuce).*"))
                .toList();
    }
}
