package dev.larder.features;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheMetrics;
import dev.larder.CacheView;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.testing.Gate;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.cache.integration.CacheLoaderException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RefreshTest extends FeatureFixture {
    private static final Duration DUE = ofMinutes(1);

    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private final Gate gate = new Gate();

    @AfterEach
    void releaseSource() {
        gate.open();
    }

    private LarderCache<String, String> refreshing(Expiry expiry) {
        var cache = caches.create(source.readThrough(plain())
                .setExpiry(expiry)
                .setRefreshAfter(DUE)
                .setStatisticsEnabled(true));
        cache.put("k", "old");
        source.with("k", "new");
        return cache;
    }

    private LarderCache<String, String> due() {
        var cache = refreshing(Expiry.absolute(ofHours(1)));
        advance(DUE);
        return cache;
    }

    private static String down(String key) {
        throw new IllegalStateException("down");
    }

    private static void awaitRefreshes(LarderCache<?, ?> cache, long count) {
        eventually().until(() -> cache.metrics().refreshes() == count);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void youngEntryIsLeftAloneAndAnOldOneIsReloadedOnceInTheBackground(boolean expires) {
        var cache = refreshing(expires ? Expiry.absolute(ofHours(1)) : Expiry.never());
        source.onLoad(key -> gate.pass());
        advance(DUE.minusMillis(1));
        assertThat(cache.get("k")).isEqualTo("old");
        assertThat(source.loadedKeys()).isEmpty();
        advance(Duration.ofMillis(1));

        assertThat(cache.get("k")).isEqualTo("old");
        gate.awaitArrival();
        assertThat(cache.getAll(Set.of("k"))).containsEntry("k", "old");
        assertThat(cache.get("k", ofHours(1))).isEqualTo("old");
        assertThat(cache.async().get("k")).isCompletedWithValue("old");
        gate.open();

        awaitRefreshes(cache, 1);
        assertThat(cache.get("k")).isEqualTo("new");
        assertThat(source.loadedKeys()).containsExactly("k");
        assertThat(cache.metrics().itemMisses()).isZero();
    }

    @Test
    void callersFunctionRunsOnItsThreadAndOnlyThatCallerWaits() {
        var cache = due();
        Task<String> first = Task.call(() -> {
            Thread caller = Thread.currentThread();
            return cache.get("k", key -> {
                gate.pass();
                return caller.equals(Thread.currentThread()) ? "mine" : "elsewhere";
            });
        });
        gate.awaitArrival();

        assertThat(cache.get("k", RefreshTest::down)).isEqualTo("old");
        gate.open();

        assertThat(first.join()).isEqualTo("mine");
        assertThat(cache.get("k")).isEqualTo("mine");
    }

    @Test
    void nobodyWaitsForAStage() {
        var cache = due();
        CompletableFuture<String> reload = new CompletableFuture<>();

        assertThat(cache.async().get("k", key -> reload)).isCompletedWithValue("old");
        reload.complete("staged");
        awaitRefreshes(cache, 1);

        assertThat(cache.get("k")).isEqualTo("staged");
    }

    @Test
    void failuresReachNoCallerAndAreRetriedAfterGrowingPauses() {
        var cache = due();
        List<Integer> tries = new ArrayList<>();

        for (int second = 0; second < 600; second++) {
            int now = second;
            assertThat(cache.get("k", key -> {
                        tries.add(now);
                        return down(key);
                    }))
                    .isEqualTo("old");
            advance(ofSeconds(1));
        }

        assertThat(tries).hasSizeBetween(14, 27).startsWith(0, 1);
        assertThat(tries.get(12) - tries.get(11)).isBetween(30, 60);
        CacheMetrics metrics = cache.metrics();
        assertThat(metrics.refreshFailures()).isEqualTo(tries.size()).isEqualTo(metrics.loadFailures());
        assertThat(metrics.failingEntries()).isOne();
        assertThat(metrics.staleValuesServed()).isEqualTo(600);
        assertThat(log.entries()).anyMatch(message -> message.contains("could not reload"));

        advance(ofMinutes(1));
        assertThat(cache.get("k", key -> "back")).isEqualTo("back");
        assertThat(cache.metrics().failingEntries()).isZero();
    }

    @Test
    void outageIsRiddenOutUntilTheDeadlineAndNoLonger() {
        var cache = due();
        source.onLoad(RefreshTest::down);
        assertThat(cache.get("k")).isEqualTo("old");
        awaitRefreshes(cache, 1);
        assertThat(cache.metrics().failingEntries()).isOne();

        advance(ofMinutes(59).minusNanos(1));
        assertThat(cache.get("k")).isEqualTo("old");
        awaitRefreshes(cache, 2);
        advance(Duration.ofNanos(1));

        assertThatThrownBy(() -> cache.get("k")).isInstanceOf(CacheLoaderException.class);
        cache.cleanUp();
        assertThat(cache.metrics().failingEntries()).isZero();
    }

    @Test
    void entryDoesNotSlideWhileItsSourceFails() {
        var cache = refreshing(Expiry.sliding(ofMinutes(10)));

        for (int minute = 1; minute < 10; minute++) {
            advance(ofMinutes(1));
            assertThat(cache.get("k", RefreshTest::down)).isEqualTo("old");
        }

        assertExpiresIn(cache, "k", ofMinutes(1));
    }

    @Test
    void entryThatExpiresDuringAFailingReloadIsNotServed() {
        var cache = due();

        assertThatThrownBy(() -> cache.get("k", key -> {
                    advance(ofHours(1));
                    return down(key);
                }))
                .isInstanceOf(CacheLoaderException.class);
    }

    @Test
    void reloadThatFindsNothingDropsTheEntry() {
        var cache = due();

        assertThat(cache.get("k", key -> null)).isNull();

        assertThat(cache.containsKey("k")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "remove", "lock"})
    void writeDuringAReloadWins(String write) {
        var cache = due();
        source.onLoad(key -> gate.pass());
        cache.get("k");
        gate.awaitArrival();

        switch (write) {
            case "put" -> cache.put("k", "put");
            case "remove" -> cache.remove("k");
            default -> cache.getAndLock("k", LEASE).unlock();
        }
        gate.open();

        awaitRefreshes(cache, 1);
        assertThat(Optional.ofNullable(cache.getEntry("k"))
                        .map(LarderEntry::getValue)
                        .orElse("remove"))
                .isEqualTo(write.equals("lock") ? "old" : write);
    }

    @Test
    void backgroundReloadsAreBoundedAndAllGetTheirTurn() {
        var cache = due();
        IntStream.range(0, 500).forEach(i -> cache.put("k" + i, "old"));
        advance(DUE);
        source.onLoad(key -> gate.pass());

        IntStream.range(0, 500).forEach(i -> cache.get("k" + i));

        eventually().until(() -> source.loadedKeys().size() >= 64);
        assertThat(source.loadedKeys()).hasSize(64);
        gate.open();
        awaitRefreshes(cache, 500);
    }

    @Test
    void hungLoadGivesUpItsPlaceAndItsCallerStillGetsItsResult() {
        var cache = caches.create(plain().setLoadTimeout(ofSeconds(5)));
        Task<String> hung = Task.call(() -> cache.get("k", key -> {
            gate.pass();
            return "late";
        }));
        gate.awaitArrival();
        Task<String> waiting = Task.call(() -> cache.get("k", key -> "second")).awaitBlocked();

        advance(ofSeconds(5));

        assertThat(waiting.join()).isEqualTo("second");
        gate.open();
        assertThat(hung.join()).isEqualTo("late");
        assertThat(cache.get("k")).isEqualTo("second");
    }

    @Test
    void slowLoadThatNobodyReplacedIsStored() {
        var cache = caches.create(plain().setLoadTimeout(ofSeconds(5)));

        cache.get("k", key -> {
            advance(ofMinutes(1));
            return "slow";
        });

        assertThat(cache.get("k")).isEqualTo("slow");
    }

    @Test
    void reloadThatNeverCompletesIsTriedAgainAfterTheLoadTimeout() {
        var cache = due();
        assertThat(cache.async().get("k", key -> new CompletableFuture<>())).isCompletedWithValue("old");
        assertThat(cache.get("k", key -> "too soon")).isEqualTo("old");

        advance(ofMinutes(1));

        assertThat(cache.get("k", key -> "again")).isEqualTo("again");
    }

    @Test
    void boundedReadFallsBackOnAYoungEnoughCopyAndPauses() {
        var cache = cacheOverSource();
        CacheView<String, String> view = cache.with(youngerThan(ofSeconds(10)).withStaleIfError(ofMinutes(2)));
        cache.put("k", "old");
        advance(ofMinutes(1));
        source.onLoad(RefreshTest::down);

        assertThat(view.get("k")).isEqualTo("old");
        assertThat(view.getAll(Set.of("k"))).containsEntry("k", "old");
        assertThat(source.loadedKeys()).hasSize(1);
        assertThatThrownBy(() -> cache.get("k", ofSeconds(10))).isInstanceOf(CacheLoaderException.class);

        advance(ofSeconds(2));
        assertThat(view.getAll(Set.of("k"))).containsEntry("k", "old");
        assertThatThrownBy(() -> view.getAll(Set.of("k", "absent"))).isInstanceOf(CacheLoaderException.class);
        advance(ofSeconds(58));
        assertThatThrownBy(() -> view.get("k")).isInstanceOf(CacheLoaderException.class);
    }

    @Test
    void sessionNeverFallsBackOnACopyThatItDoesNotTrust() {
        var cache = cache();
        cache.put("k", "old");
        var view = cache.with(
                RequestOptions.defaults().withSession(Session.start()).withStaleIfError(ofHours(1)));

        assertThatThrownBy(() -> view.get("k", RefreshTest::down)).isInstanceOf(CacheLoaderException.class);
    }

    @Test
    void reloadThatHangsCountsAsFailedAndIsTriedEverMoreRarely() {
        var cache = refreshing(Expiry.sliding(ofMinutes(10)));
        List<Integer> minutesOfReloads = new ArrayList<>();

        for (int minute = 1; minute <= 10; minute++) {
            int now = minute;
            advance(DUE);
            cache.cleanUp();
            assertThat(cache.async().get("k", key -> {
                        minutesOfReloads.add(now);
                        return new CompletableFuture<String>();
                    }))
                    .isCompletedWithValue("old");
        }

        assertThat(minutesOfReloads).containsExactly(1, 2, 4, 8);
        assertThat(cache.metrics().refreshFailures()).isEqualTo(3);
        assertThat(cache.metrics().failingEntries()).isOne();
        assertExpiresIn(cache, "k", ofMinutes(2));
    }

    @Test
    void entryThatWasWrittenDuringAFailedLoadIsNotFailing() {
        var cache = cache();

        String value = cache.with(youngerThan(ofSeconds(10)).withStaleIfError(ofHours(1)))
                .get("k", key -> {
                    cache.put(key, "written");
                    return down(key);
                });

        assertThat(value).isEqualTo("written");
        assertThat(cache.metrics().failingEntries()).isZero();
    }
}
