package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.AsyncCache;
import dev.larder.CacheUnavailableException;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Refreshing, marks, timeouts, asynchronous reads and query tags across nodes, with local copies and without. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
class SourceFeaturesTest extends OnOwnServer {
    private static final Duration SHORT = Duration.ofMillis(150);

    private final MapSource<String, Integer> source = new MapSource<>();
    private final AtomicInteger fetches = new AtomicInteger();

    @Parameter
    boolean localCache;

    private LarderConfiguration<String, Integer> plain() {
        return Nodes.<String, Integer>eternal(
                        localCache ? Nodes.withLocalCache(redis.uri()) : Nodes.settings(redis.uri()))
                .setStatisticsEnabled(true);
    }

    private LarderConfiguration<String, Integer> loading() {
        return source.readAndWriteThrough(plain());
    }

    private void failLoads() {
        source.onLoad(loaded -> {
            throw new IllegalStateException();
        });
    }

    @Test
    void oneNodeRefreshesWhileAllServeTheOldValue() {
        LarderCache<String, Integer> one = nodes.open(loading().setRefreshAfter(SHORT));
        LarderCache<String, Integer> other = nodes.open(loading().setRefreshAfter(SHORT));
        one.put("a", 1);
        source.data().put("a", 2);
        CompletableFuture<Void> goOn = new CompletableFuture<>();
        source.onLoad(loaded -> goOn.join());
        Eventually.afterAtLeast(SHORT);

        assertThat(one.get("a")).isEqualTo(1);
        Eventually.until(() -> source.loadedKeys().size() == 1);
        assertThat(other.get("a")).isEqualTo(1);
        goOn.complete(null);

        Eventually.passes(() -> assertThat(node().getEntry("a").getValue()).isEqualTo(2));
        Eventually.passes(() -> assertThat(other.get("a")).isEqualTo(2));
    }

    @Test
    void writeOnAnotherNodeWinsOverARefresh() {
        LarderCache<String, Integer> cache = nodes.open(loading().setRefreshAfter(SHORT));
        Cache<String, Integer> other = node();
        cache.put("a", 1);
        source.onLoad(loaded -> other.put("a", 3));
        Eventually.afterAtLeast(SHORT);

        cache.get("a");
        Eventually.until(() -> cache.metrics().refreshes() == 1);
        assertThat(other.get("a")).isEqualTo(3);
    }

    @Test
    void failedRefreshKeepsTheEntryAndOneThatFindsNothingDropsIt() {
        LarderCache<String, Integer> cache = nodes.open(loading().setRefreshAfter(SHORT));
        cache.put("a", 1);
        failLoads();
        Eventually.until(() -> cache.get("a") == 1 && cache.metrics().refreshFailures() > 0);

        source.data().clear();
        source.onLoad(later -> {});
        Eventually.passes(() -> assertThat(cache.get("a")).isNull());
        assertThat(node().containsKey("a")).isFalse();
    }

    @Test
    void boundedReadMayTakeAnOlderValueIfTheSourceFails() {
        LarderCache<String, Integer> cache = nodes.open(loading());
        RequestOptions bounded = RequestOptions.defaults().withMaxStaleness(SHORT);
        node().put("a", 1);
        failLoads();
        Eventually.afterAtLeast(SHORT);

        assertThatThrownBy(() -> cache.with(bounded).get("a")).isInstanceOf(CacheLoaderException.class);
        assertThat(cache.with(bounded.withStaleIfError(HOUR)).get("a")).isEqualTo(1);
        assertThat(nodes.open(plain()).get("a", SHORT)).isNull();
        assertThat(cache.get("a")).isEqualTo(1);
    }

    @Test
    void notFoundMarkServesEveryNodeUnseenUntilAWrite() {
        LarderCache<String, Integer> one = nodes.open(loading().setNotFoundTimeout(HOUR));
        LarderCache<String, Integer> other = nodes.open(loading().setNotFoundTimeout(HOUR));
        List<String> heard = RecordingListener.listenTo(other);

        assertThat(one.get("a")).isNull();
        assertThat(other.getAll(Set.of("a"))).isEmpty();
        assertThat(source.loadedKeys()).hasSize(1);
        assertThat(other.iterator()).isExhausted();

        other.remove("a");
        source.data().put("a", 1);
        assertThat(one.get("a")).isEqualTo(1);
        Eventually.passes(() -> assertThat(heard).containsExactly("CREATED a=1"));
    }

    @Test
    void writeOnAnotherNodeOutdatesAMarkOnItsWay() {
        LarderCache<String, Integer> one = nodes.open(loading().setNotFoundTimeout(HOUR));
        LarderCache<String, Integer> other = nodes.open(loading().setNotFoundTimeout(HOUR));
        source.onLoad(loaded -> {
            source.onLoad(later -> {});
            source.data().put("a", 1);
            other.replace("a", 1);
        });

        assertThat(one.get("a")).isNull();
        assertThat(one.get("a")).isEqualTo(1);
    }

    @Test
    void entryTimeoutAppliesToWritesAndLoads() {
        LarderCache<String, Integer> cache =
                nodes.open(loading().setEntryTimeout((key, hours) -> hours == 0 ? null : HOUR.multipliedBy(hours)));
        source.data().put("loaded", 3);
        cache.putAll(Map.of("put", 2, "by policy", 0));
        cache.get("loaded");

        assertThat((Long) redis.call("TTL", named(":sput"))).isBetween(7000L, 7200L);
        assertThat((Long) redis.call("TTL", named(":sloaded"))).isBetween(10_600L, 10_800L);
        assertThat(cache.getEntry("by policy").timeLeft()).isEmpty();
    }

    @Test
    void nothingRenewsAnEntryPastItsGreatestAge() {
        LarderCache<String, Integer> cache =
                nodes.open(plain().setExpiry(Expiry.sliding(HOUR).atMost(HOUR.plusMillis(1))));
        cache.put("a", 1);
        cache.put("own", 1, HOUR.multipliedBy(5));
        Eventually.afterAtLeast(SHORT);
        Duration mostLeft = HOUR.plusMillis(1).minus(SHORT);

        cache.get("a");
        cache.invoke("a", (entry, arguments) -> entry.getValue());
        assertThat(cache.getEntry("a").timeLeft().orElseThrow()).isLessThan(mostLeft);
        cache.resetTimeout("a", HOUR.multipliedBy(5));
        assertThat(cache.getEntry("a").timeLeft().orElseThrow()).isLessThan(mostLeft);
        assertThat(cache.getEntry("own").timeLeft().orElseThrow()).isLessThan(mostLeft);
    }

    @Test
    void asynchronousCallsReturnWhileTheServerIsSilent() {
        AsyncCache<String, Integer> cache = nodes.open(loading()).async();
        source.data().put("loaded", 1);
        CompletableFuture<Integer> loaded;
        CompletableFuture<Integer> computed;
        CompletableFuture<Void> put;

        redis.freeze();
        try {
            loaded = cache.get("loaded");
            computed = cache.get("computed", key -> CompletableFuture.completedFuture(2));
            put = cache.put("put", 3);
            assertThat(List.of(loaded, computed, put)).noneMatch(CompletableFuture::isDone);
        } finally {
            redis.thaw();
        }

        assertThat(List.of(loaded.join(), computed.join())).containsExactly(1, 2);
        put.join();
        assertThat(cache.remove("loaded").join()).isTrue();
        assertThat(node().getAll(Set.of("loaded", "computed", "put"))).isEqualTo(Map.of("computed", 2, "put", 3));
    }

    /** Gives the number of the fetch that the page came from. */
    private int page(LarderCache<String, Integer> cache, String text, String... tags) {
        return cache.with(RequestOptions.defaults())
                .page(
                        Query.of(Integer.class, text).withTags(tags),
                        null,
                        (query, continuation) -> new Page<>(List.of(fetches.incrementAndGet()), null))
                .items()
                .get(0);
    }

    @Test
    void invalidatedTagHoldsOnEveryNodeAtOnce() {
        LarderCache<String, Integer> reader = nodes.open(plain());
        LarderCache<String, Integer> other = nodes.open(plain());
        for (int round = 0; round < 2; round++) {
            assertThat(List.of(page(reader, "a", "x"), page(reader, "b", "y"), page(reader, "c")))
                    .containsExactly(1, 2, 3);
        }

        other.invalidateQueries("x");
        assertThat(List.of(page(reader, "a"), page(reader, "b", "y"), page(reader, "c")))
                .containsExactly(4, 2, 3);
        assertThat(page(reader, "c", "x")).isEqualTo(5);

        other.invalidateQueries();
        assertThat(page(reader, "b", "y")).isEqualTo(6);
        // A read without tags may use a local copy until the push comes.
        Eventually.passes(() -> assertThat(page(reader, "a")).isEqualTo(7));
    }

    @Test
    void pageWhoseFetchBeganBeforeAnInvalidationIsNotServed() {
        LarderCache<String, Integer> reader = nodes.open(plain());
        LarderCache<String, Integer> other = nodes.open(plain());
        reader.with(RequestOptions.defaults()).page(Query.of(Integer.class, "a").withTags("x"), null, (query, next) -> {
            other.invalidateQueries("x");
            return new Page<>(List.of(0), null);
        });

        assertThat(page(other, "a", "x")).isEqualTo(1);
    }

    @Test
    void tagsAreBoundedAndLosingOneInvalidatesIt() {
        LarderCache<String, Integer> cache = nodes.open(plain());
        page(cache, "a", "x");
        cache.invalidateQueries("x");
        long later = Long.parseLong(((List<?>) redis.call("ZRANGE", named("tags"), -1, -1, "WITHSCORES"))
                        .get(1)
                        .toString())
                + 1;
        List<Object> fill = new ArrayList<>(List.of("ZADD", named("tags")));
        IntStream.range(0, 10_000).forEach(tag -> fill.addAll(List.of(later, tag)));
        redis.call(fill.toArray());

        cache.invalidateQueries("y");
        assertThat((Long) redis.call("ZCARD", named("tags"))).isLessThan(10_004);
        assertThat(page(cache, "a", "x")).isEqualTo(2);

        cache.invalidateQueries("x");
        redis.call("DEL", named("tags"));
        assertThat(page(nodes.open(plain()), "a", "x")).isEqualTo(3);
    }

    @Test
    void cleanUpDeliversWhatHasExpired() {
        LarderCache<String, Integer> cache = nodes.open(plain());
        List<String> heard = RecordingListener.listenTo(cache);
        cache.put("a", 1, Duration.ofMillis(1));
        Eventually.afterAtLeast(Duration.ofMillis(1));

        cache.cleanUp();
        assertThat(heard).containsExactly("CREATED a=1", "EXPIRED a=1");
    }

    @Test
    void removalListenerAndBoundsAreRefused() {
        assertThatThrownBy(() -> nodes.open(plain().setRemovalListener((key, value, cause) -> {})))
                .hasMessageContainingAll(nodes.cacheName(), "Redis", "removal");
        assertThatThrownBy(() -> nodes.open(plain()).setMaxEntries(10)).hasMessageContaining("maxmemory");
    }

    @Test
    void readsGoToTheirSourceInAnOutageWhichLeavesNoOldValue() {
        LarderCache<String, Integer> cache = nodes.open(loading());
        cache.putAll(Map.of("a", 1, "b", 1));
        cache.get("a");
        page(cache, "a", "x");
        redis.call("SAVE");
        redis.kill();

        source.data().put("a", 2);
        assertThatThrownBy(() -> cache.remove("a")).isInstanceOf(CacheUnavailableException.class);
        assertThatThrownBy(() -> cache.invalidateQueries("x")).isInstanceOf(CacheUnavailableException.class);
        assertThatThrownBy(() -> cache.containsKey("b")).isInstanceOf(CacheUnavailableException.class);
        assertThat(cache.get("a")).isEqualTo(2);
        assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(source.data());
        assertThat(cache.get("c", key -> 3)).isEqualTo(3);
        assertThat(page(cache, "a", "x")).isEqualTo(2);
        assertThat(cache.metrics().fallbackLoads()).isGreaterThanOrEqualTo(4);
        Eventually.passes(() -> assertThat(cache.metrics().serversDown()).isEqualTo(1));

        redis.restart();
        Eventually.recovers(() -> assertThat(cache.containsKey("b")).isTrue());
        assertThat(cache.containsKey("a")).isFalse();
        assertThat(cache.containsKey("c")).isFalse();
        assertThat(page(cache, "a", "x")).isEqualTo(3);
        Eventually.passes(() -> assertThat(cache.metrics().serversDown()).isZero());
        assertThat(cache.metrics().outages()).isEqualTo(1);
    }

    @Test
    void undecodableValueIsAMissForReadsAndAnErrorForConditions() {
        LarderCache<String, Integer> cache = nodes.open(plain());
        cache.putAll(Map.of("a", 1, "b", 1, "c", 1, "good", 1));
        List.of("a", "b", "c").forEach(key -> redis.call("SETRANGE", named(":s" + key), 34, "?"));

        assertThat(cache.getAll(Set.of("a", "good"))).containsOnlyKeys("good");
        assertThat(cache).extracting(Cache.Entry::getKey).containsExactly("good");
        assertThatThrownBy(() -> cache.replace("a", 1, 2)).isInstanceOf(CacheException.class);
        assertThat(cache.getAndPut("b", 2)).isNull();
        assertThat(cache.get("c", key -> 3)).isEqualTo(3);
        assertThat(cache.getAll(Set.of("b", "c"))).isEqualTo(Map.of("b", 2, "c", 3));
        assertThat(cache.metrics().undecodableValues()).isPositive();
        assertThat(cache.get("good")).isEqualTo(1);
        assertThat(cache.metrics().localHits() > 0).isEqualTo(localCache);
    }
}
