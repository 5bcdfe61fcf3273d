package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.Ticker;
import dev.larder.testing.RecordingListener.Event;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StalenessTest extends FeatureFixture {
    private static final Duration BOUND = ofSeconds(30);

    /** The ways to make a bounded read of a name, each of which asks the source at most once. */
    enum Read {
        ITEM_FROM_LOADER,
        ITEM_FROM_FUNCTION,
        ITEM_IN_BULK,
        PAGE
    }

    @ParameterizedTest
    @EnumSource
    void eachReadIsJudgedByItsOwnBound(Read read) {
        var cache = cacheOverSource();
        source.with("A", "a").with("B", "b");

        read(cache, read, "A", 30);
        read(cache, read, "B", 60);
        assertLoaded("A", "B");

        advance(ofSeconds(20));
        read(cache, read, "A", 30);
        read(cache, read, "B", 60);
        assertLoaded();

        advance(ofSeconds(20));
        read(cache, read, "A", 30);
        read(cache, read, "B", 60);
        assertLoaded("A");

        advance(ofSeconds(10));
        read(cache, read, "B", 20);
        assertLoaded("B");
    }

    @ParameterizedTest
    @EnumSource
    void copyIsServedOnlyWhileItsAgeIsBelowTheBound(Read read) {
        var cache = cacheOverSource();
        source.with("A", "old");
        read(cache, read, "A", 30);
        source.with("A", "new");

        advance(BOUND.minusMillis(5));
        assertThat(read(cache, read, "A", 30)).isEqualTo("old");
        advance(ofMillis(5));
        assertThat(read(cache, read, "A", 30)).isEqualTo("new");

        source.with("A", "newest");
        assertThat(read(cache, read, "A", 30)).isEqualTo("new");
        assertThat(read(cache, read, "A", 0)).isEqualTo("newest");
    }

    @ParameterizedTest
    @EnumSource
    void ageCountsFromTheStartOfTheLoad(Read read) {
        var cache = cacheOverSource();
        source.with("A", "a").onLoad(key -> advance(ofSeconds(20)));
        read(cache, read, "A", 30);
        assertLoaded("A");

        read(cache, read, "A", 21);
        assertLoaded();
        assertThat(read(cache, read, "A", 20))
                .as("a read accepts its own load, however slow")
                .isEqualTo("a");
        assertLoaded("A");
    }

    @ParameterizedTest
    @EnumSource
    void failingSourceReachesTheCallerAndLeavesTheOldCopy(Read read) {
        var cache = cacheOverSource();
        source.with("A", "old");
        read(cache, read, "A", 30);
        advance(BOUND);
        RuntimeException failure = new IllegalStateException("down");
        source.with("A", "new").onLoad(key -> {
            throw failure;
        });

        for (String name : List.of("A", "B")) {
            assertThatExceptionOfType(CacheLoaderException.class)
                    .isThrownBy(() -> read(cache, read, name, 30))
                    .withCause(failure);
        }

        assertThat(read(cache, read, "A", 60)).isEqualTo("old");
        assertThat(cache.metrics().entries()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void boundNeverSetsHowLongAnEntryIsKept(Read read) {
        var cache = cacheOverSource();
        source.with("A", "a");
        read(cache, read, "A", 1);
        advance(ofDays(3652));

        read(cache, read, "A", ofDays(3653).toSeconds());

        assertLoaded("A");
    }

    @Test
    void plainLoadsAlsoCountAgeFromTheirStart() {
        var cache = cacheOverSource();
        source.with("get", "v").with("getAll", "v").with("invoke", "v").with("loadAll", "v");
        source.onLoad(key -> advance(BOUND));
        Map<String, Task.Action> loads = Map.of(
                "get", () -> cache.get("get"),
                "getAll", () -> cache.getAll(Set.of("getAll")),
                "invoke", () -> cache.invoke("invoke", (entry, arguments) -> entry.getValue()),
                "loadAll", () -> cache.loadAll(Set.of("loadAll"), true, null));

        loads.forEach((key, load) -> {
            Task.run(load).join();
            eventually().until(() -> cache.containsKey(key));
            assertThat(cache.getEntry(key).age()).as(key).isBetween(BOUND, BOUND.plusMillis(5));
        });
    }

    @Test
    void ageIsNeverUnderstatedAndOnlyAWriteResetsIt() {
        var cache = cache(Expiry.sliding(ofHours(1)));
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            Duration age = ofNanos(1 + random.nextInt(3_000_000));
            cache.put("k", "v");
            advance(age);
            cache.get("k");

            assertThat(cache.getEntry("k").age()).isBetween(age, age.plusMillis(5));
            assertThat(cache.get("k", age)).isNull();
        }
    }

    @Test
    void ageIsNeverUnderstatedOnTheRealClocks() {
        for (Ticker ticker : List.of(Ticker.system(), Ticker.coarse())) {
            var cache = caches.create(plain().setTicker(ticker));
            for (int i = 0; i < 20; i++) {
                cache.put("k", "v");
                long written = System.nanoTime();
                eventually().until(() -> System.nanoTime() - written > 1_000_000);
                Duration atLeast = ofNanos(System.nanoTime() - written);

                assertThat(cache.getEntry("k").age()).isGreaterThanOrEqualTo(atLeast);
                assertThat(cache.get("k", atLeast)).isNull();
            }
        }
    }

    @Test
    void plainReadsHaveNoBoundAndTheDefaultViewHasFiveMinutes() {
        var cache = cacheOverSource();
        cache.put("k", "old");
        source.with("k", "new");

        advance(ofSeconds(299));
        assertThat(cache.with(defaults()).get("k")).isEqualTo("old");
        advance(ofSeconds(1));
        assertThat(cache.get("k")).isEqualTo("old");
        assertThat(cache.with(defaults()).get("k")).isEqualTo("new");
    }

    @Test
    void functionWinsOverTheLoaderAndItsResultIsNotWrittenThrough() {
        var cache = cacheOverSource();
        cache.put("k", "old");
        source.forgetCalls();
        advance(BOUND);

        assertThat(cache.with(youngerThan(BOUND)).get("k", key -> "new")).isEqualTo("new");

        assertThat(source.calls()).isEmpty();
        assertThat(listener.events()).endsWith(Event.updated("k", "old", "new"));
    }

    @Test
    void refreshThatFindsNothingDropsTheOldCopy() {
        var cache = cacheOverSource();
        cache.putAll(Map.of("single", "old", "bulk", "old"));
        source.data().clear();
        source.forgetCalls();
        advance(BOUND);

        assertThat(cache.get("single", BOUND)).isNull();
        assertThat(cache.with(youngerThan(BOUND)).getAll(Set.of("bulk"))).isEmpty();

        assertThat(keysOf(cache)).isEmpty();
        assertThat(source.calls()).containsExactly("load", "loadAll");
    }

    @Test
    void withNoSourceAStaleEntryIsAMissAndStaysForOtherReaders() {
        var cache = caches.create(source.writeThrough(plain()));
        cache.putAll(Map.of("single", "v", "bulk", "v", "locked", "v"));
        EntryLock<String> lock = cache.getAndLock("locked", ofHours(1));
        advance(BOUND);

        assertThat(cache.get("single", BOUND)).isNull();
        assertThat(cache.get("locked", BOUND)).isNull();
        assertThat(cache.with(youngerThan(BOUND)).getAll(Set.of("bulk", "locked")))
                .isEmpty();

        assertThat(keysOf(cache)).containsExactlyInAnyOrder("single", "bulk", "locked");
        assertThat(source.data()).hasSize(3);
        lock.unlock();
    }

    @Test
    void bulkReadLoadsTheStaleAndTheMissingInOneCall() {
        var cache = cacheOverSource();
        cache.put("stale", "old");
        advance(BOUND);
        cache.put("fresh", "old");
        source.with("stale", "new").with("fresh", "new").with("missing", "new").forgetCalls();

        assertThat(cache.with(youngerThan(BOUND)).getAll(Set.of("stale", "fresh", "missing", "nowhere")))
                .isEqualTo(Map.of("stale", "new", "fresh", "old", "missing", "new"));
        assertThat(source.calls()).containsExactly("loadAll");
    }

    @Test
    void refreshNeverLetsALockOverwriteAValueItDidNotSee() {
        var cache = cacheOverSource();
        cache.put("k", "old");
        EntryLock<String> lock = cache.getAndLock("k", ofHours(1));
        source.with("k", "new");
        advance(BOUND);

        assertThat(cache.get("k", BOUND)).isEqualTo("new");

        assertThat(cache.get("k"))
                .as("a read neither breaks a lock nor changes what it holds")
                .isEqualTo("old");
        lock.unlock();
    }

    private String read(LarderCache<String, String> cache, Read read, String name, long boundSeconds) {
        Duration bound = ofSeconds(boundSeconds);
        CacheView<String, String> view = cache.with(youngerThan(bound));
        return switch (read) {
            case ITEM_FROM_LOADER -> cache.get(name, bound);
            case ITEM_FROM_FUNCTION -> view.get(name, source::load);
            case ITEM_IN_BULK -> view.getAll(Set.of(name)).get(name);
            case PAGE ->
                view.page(
                                Query.of(String.class, name),
                                null,
                                (query, continuation) -> new Page<>(List.of(source.load(name)), null))
                        .items()
                        .get(0);
        };
    }

    private void assertLoaded(String... names) {
        assertThat(source.loadedKeys()).containsExactly(names);
        source.forgetCalls();
    }
}
