package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.LocalCacheSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryUpdatedListener;
import org.junit.jupiter.api.Test;

class RemoteEventsTest extends OnOwnServer {
    @Test
    void listenerHearsAnotherNodesChangesButNotItsClear() {
        List<String> heard = RecordingListener.listenTo(node());
        Cache<Object, Integer> other = node();
        other.put(List.of("a"), 1);
        other.put(List.of("a"), 2);
        other.remove(List.of("a"));
        other.put(List.of("a"), 3);
        other.clear();
        other.put(List.of("a"), 4);

        Eventually.passes(() -> assertThat(heard)
                .containsExactly(
                        "CREATED [a]=1", "UPDATED [a]=2 from 1", "REMOVED [a]=2", "CREATED [a]=3", "CREATED [a]=4"));
    }

    @Test
    void ownAndOthersChangesOfAKeyArriveInTheServersOrder() {
        List<Cache<String, Integer>> caches = List.of(node(), node());
        List<List<String>> heard =
                caches.stream().map(RecordingListener::listenTo).toList();
        Threads.together(
                4, thread -> IntStream.range(0, 100).forEach(i -> Counters.increment(caches.get(thread % 2), "n")));

        List<String> expected = IntStream.rangeClosed(1, 400)
                .mapToObj(n -> n == 1 ? "CREATED n=1" : "UPDATED n=" + n + " from " + (n - 1))
                .toList();
        heard.forEach(events -> Eventually.passes(() -> assertThat(events).isEqualTo(expected)));
    }

    @Test
    void burstOfChangesArrivesWhole() {
        List<String> heard = RecordingListener.listenTo(node());
        node().putAll(IntStream.range(0, 2000).boxed().collect(Collectors.toMap(i -> i, i -> i)));
        Eventually.passes(() -> assertThat(heard.size()).isEqualTo(2000));
        assertThat(heard).doesNotHaveDuplicates().doesNotContain(RecordingListener.MISSED);
    }

    @Test
    void everyNodeHearsAnExpiryOnceWithNoUseOfTheCache() {
        List<List<String>> heard = List.of(RecordingListener.listenTo(node()), RecordingListener.listenTo(node()));
        node().put("a", 1, Duration.ofMillis(100));
        heard.forEach(
                events -> Eventually.passes(() -> assertThat(events).containsExactly("CREATED a=1", "EXPIRED a=1")));
        assertThat(redis.keys(named(":*"))).isEmpty();
    }

    @Test
    void expiryIsHeardThoughTheNodeThatSetItHasClosed() {
        List<String> heard = RecordingListener.listenTo(node());
        LarderCache<String, Integer> other = node();
        other.put("a", 1);
        other.resetTimeout("a", Duration.ofMillis(200));
        other.close();
        Eventually.passes(() -> assertThat(heard).containsExactly("CREATED a=1", "EXPIRED a=1"));
    }

    @Test
    void entryFromBeforeTheFirstListenerIsPutUnderWatch() {
        LarderCache<String, Integer> cache = node();
        cache.put("a", 1, HOUR);
        assertThat(redis.call("ZCARD", named("deadlines"))).isEqualTo(0L);
        RecordingListener.listenTo(cache);
        Eventually.passes(
                () -> assertThat(redis.call("ZCARD", named("deadlines"))).isEqualTo(1L));
    }

    @Test
    void listenerThatReadsTheKeyGetsNoOlderCopy() {
        Cache<String, Integer> cache =
                nodes.open(Nodes.settings(redis.uri()).withLocalCache(new LocalCacheSettings(10, HOUR, false, HOUR)));
        cache.put("a", 1);
        cache.get("a");
        CompletableFuture<Integer> read = new CompletableFuture<>();
        CacheEntryUpdatedListener<String, Integer> listener = events -> read.complete(cache.get("a"));
        cache.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> listener, null, false, true));

        node().put("a", 2);
        assertThat(read).succeedsWithin(Nodes.PATIENT).isEqualTo(2);
    }

    @Test
    void cutConnectionLosesNoEvent() {
        List<String> heard = RecordingListener.listenTo(node());
        redis.call("CLIENT", "KILL", "TYPE", "normal");
        node().put("a", 1);
        Eventually.passes(() -> assertThat(heard).containsExactly("CREATED a=1"));
    }

    @Test
    void listenerIsToldOfEventsThatLeftTheStreamUnread() {
        Cache<String, Integer> listening = node();
        List<String> heard = RecordingListener.listenTo(listening);
        Cache<String, Integer> other = node();
        CompletableFuture<Void> busy = new CompletableFuture<>();
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        CacheEntryCreatedListener<String, Integer> slow = events -> {
            busy.complete(null);
            goOn.join();
        };
        listening.registerCacheEntryListener(
                new MutableCacheEntryListenerConfiguration<>(() -> slow, null, false, true));
        other.put("a", 1);
        assertThat(busy).succeedsWithin(Nodes.PATIENT);

        other.put("lost", 2);
        redis.call("XTRIM", named("events"), "MAXLEN", 0);
        other.put("b", 3);
        goOn.complete(null);
        Eventually.passes(
                () -> assertThat(heard).containsExactly("CREATED a=1", RecordingListener.MISSED, "CREATED b=3"));
    }

    @Test
    void listenerIsToldOfAFlushAndHearsOnAfterIt() {
        List<String> heard = RecordingListener.listenTo(node());
        redis.call("FLUSHALL");
        Eventually.passes(() -> assertThat(heard).containsExactly(RecordingListener.MISSED));
        node().put("a", 1);
        Eventually.passes(() -> assertThat(heard).containsExactly(RecordingListener.MISSED, "CREATED a=1"));
    }

    @Test
    void gapsInQuickSuccessionAreToldTogether() {
        List<String> heard = RecordingListener.listenTo(node());
        long start = System.nanoTime();
        for (int gap = 0; gap < 10; gap++) {
            redis.call("FLUSHALL");
            Eventually.until(() -> !redis.keys("*state").isEmpty());
        }

        assertThat(heard.size())
                .isLessThanOrEqualTo(
                        (int) Duration.ofNanos(System.nanoTime() - start).toSeconds() + 1);
        Eventually.passes(() -> assertThat(heard).hasSizeGreaterThan(1).containsOnly(RecordingListener.MISSED));
    }

    @Test
    void nothingIsPublishedWhileNoOneListens() {
        node().put("a", 1, HOUR);
        assertThat(redis.keys("*")).containsExactlyInAnyOrder(named("state"), named(":sa"));
    }
}
