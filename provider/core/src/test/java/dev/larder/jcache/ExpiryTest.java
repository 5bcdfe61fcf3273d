package dev.larder.jcache;

import static dev.larder.testing.RecordingListener.Event.created;
import static dev.larder.testing.RecordingListener.Event.expired;
import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.Ticker;
import dev.larder.testing.Beans;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.Garbage;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Larder's three policies, timeouts of single entries, and expiry in the background. */
class ExpiryTest extends CacheTestBase {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    static Stream<Expiry> policies() {
        return Stream.of(Expiry.never(), Expiry.absolute(MINUTE), Expiry.sliding(MINUTE));
    }

    private LarderCache<String, String> cacheWith(Expiry expiry) {
        return caches.create(strings().setExpiry(expiry));
    }

    private void assertExpiresIn(Duration time, Cache<String, String> cache) {
        caches.ticker().advance(time.minusNanos(1));
        assertThat(cache.containsKey("k")).as("present just before").isTrue();
        caches.ticker().advance(Duration.ofNanos(1));
        assertThat(cache.containsKey("k")).as("present at the deadline").isFalse();
    }

    @Test
    void plainConfigurationIsEternal() {
        LarderCache<String, String> cache = caches.create(new MutableConfiguration<>());
        cache.put("k", "v");

        assertThat(cache.getEntry("k").timeLeft()).isEmpty();
    }

    @Test
    void larderConfigurationExpiresAfterTenMinutes() {
        Cache<String, String> cache =
                caches.create(new LarderConfiguration<String, String>().setTicker(caches.ticker()));
        cache.put("k", "v");

        assertExpiresIn(Duration.ofMinutes(10), cache);
    }

    @ParameterizedTest
    @EnumSource
    void everyWriteRestartsTheClock(Update update) {
        for (Expiry expiry : List.of(Expiry.absolute(SECOND), Expiry.sliding(SECOND))) {
            Cache<String, String> cache = cacheWith(expiry);
            cache.put("k", "old");
            advanceMillis(600);

            update.apply(cache, "k", "old", "new");

            assertExpiresIn(SECOND, cache);
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsRestartTheClockOnlyUnderSlidingExpiry(Read read) {
        Cache<String, String> absolute = cacheWith(Expiry.absolute(SECOND));
        Cache<String, String> sliding = cacheWith(Expiry.sliding(SECOND));
        absolute.put("k", "v");
        sliding.put("k", "v");
        advanceMillis(600);

        read.apply(absolute, "k");
        read.apply(sliding, "k");

        assertExpiresIn(Duration.ofMillis(400), absolute);
        assertExpiresIn(Duration.ofMillis(600), sliding);
    }

    @ParameterizedTest
    @EnumSource
    void firstReadAfterAPauseReturnsNoExpiredEntry(Read read) {
        Cache<String, String> cache = cacheWith(Expiry.sliding(MINUTE));
        cache.put("k", "v");

        caches.ticker().advance(Duration.ofMinutes(5));

        assertThat(read.apply(cache, "k")).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE - 5})
    void tickerMayStartAnywhere(long origin) {
        FakeTicker ticker = new FakeTicker(origin);
        Cache<String, String> cache = caches.create(strings().setTicker(ticker).setExpiry(Expiry.absolute(SECOND)));
        cache.put("k", "v");

        ticker.advance(Duration.ofMillis(999));
        assertThat(cache.get("k")).isEqualTo("v");
        ticker.advance(Duration.ofMillis(1));
        assertThat(cache.get("k")).isNull();
    }

    static Stream<Ticker> builtInTickers() {
        return Stream.of(Ticker.system(), Ticker.coarse());
    }

    @ParameterizedTest
    @MethodSource("builtInTickers")
    void builtInTickersEndShortLivesAndKeepLongOnes(Ticker ticker) {
        LarderCache<String, String> cache =
                caches.create(listened().setTicker(ticker).setExpiry(Expiry.absolute(Duration.ofMillis(20))));

        cache.put("long", "v", Duration.ofHours(1));
        cache.put("short", "v");

        eventually().untilAsserted(() -> assertThat(listener.events()).contains(expired("short", "v")));
        assertThat(Caches.contents(cache)).containsOnlyKeys("long");
    }

    @ParameterizedTest
    @MethodSource("policies")
    void timeoutReplacesThePolicysDuration(Expiry expiry) {
        LarderCache<String, String> cache = cacheWith(expiry);

        cache.put("k", "v", SECOND);
        assertExpiresIn(SECOND, cache);

        assertThat(cache.putIfAbsent("k", "v", Duration.ofHours(1))).isTrue();
        assertThat(cache.putIfAbsent("k", "v", SECOND)).isFalse();
        assertExpiresIn(Duration.ofHours(1), cache);
    }

    @ParameterizedTest
    @EnumSource
    void entrySlidesByItsOwnTimeoutOnlyInASlidingCache(Read read) {
        for (Expiry expiry : policies().toList()) {
            LarderCache<String, String> cache = cacheWith(expiry);
            cache.put("k", "v", SECOND);
            advanceMillis(600);

            read.apply(cache, "k");

            assertExpiresIn(expiry.kind() == Expiry.Kind.SLIDING ? SECOND : Duration.ofMillis(400), cache);
        }
    }

    @ParameterizedTest
    @EnumSource
    void plainWriteReturnsTheEntryToThePolicy(Update update) {
        for (Expiry expiry : policies().toList()) {
            LarderCache<String, String> cache = cacheWith(expiry);
            cache.put("k", "old", SECOND);

            update.apply(cache, "k", "old", "new");
            cache.get("k");

            assertThat(cache.getEntry("k").timeLeft().orElse(Duration.ZERO)).isEqualTo(expiry.time());
        }
    }

    @ParameterizedTest
    @MethodSource("policies")
    void resetTimeoutStartsNowAndKeepsVersionAndAge(Expiry expiry) {
        LarderCache<String, String> cache = cacheWith(expiry);
        cache.put("k", "v");
        advanceMillis(5000);
        LarderEntry<String, String> before = cache.getEntry("k");

        assertThat(cache.resetTimeout("k", SECOND)).isTrue();

        assertThat(cache.getEntry("k").version()).isEqualTo(before.version());
        assertThat(cache.getEntry("k").age()).isEqualTo(before.age());
        assertExpiresIn(SECOND, cache);
        assertThat(cache.resetTimeout("k", SECOND)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1})
    void timesOfZeroOrLessAreRefused(long nanos) {
        Duration time = Duration.ofNanos(nanos);
        LarderCache<String, String> cache = caches.create();

        assertThatIllegalArgumentException().isThrownBy(() -> Expiry.absolute(time));
        assertThatIllegalArgumentException().isThrownBy(() -> Expiry.sliding(time));
        assertThatIllegalArgumentException().isThrownBy(() -> cache.put("k", "v", time));
        assertThatIllegalArgumentException().isThrownBy(() -> cache.putIfAbsent("k", "v", time));
        assertThatIllegalArgumentException().isThrownBy(() -> cache.resetTimeout("k", time));
        assertThat(cache.containsKey("k")).isFalse();
    }

    @Test
    void hugeTimesSaturate() {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        LarderCache<String, String> cache = cacheWith(Expiry.sliding(forever));
        advanceMillis(1000);
        cache.put("policy", "v");
        cache.put("timeout", "v", forever);
        cache.put("nearly", "v", Duration.ofNanos(Long.MAX_VALUE - 1));
        cache.put("reset", "v", SECOND);
        cache.resetTimeout("reset", forever);

        for (int read = 0; read < 2; read++) {
            caches.ticker().advance(Duration.ofDays(3650));
            assertThat(Caches.contents(cache)).hasSize(4);
        }
    }

    @Test
    void versionNeverRepeatsWhileTheClockStandsStill() {
        LarderCache<String, String> cache = cacheWith(Expiry.absolute(SECOND));
        List<Long> versions = new ArrayList<>();

        for (int round = 0; round < 5000; round++) {
            cache.put("k", "v");
            versions.add(cache.getEntry("k").version());
            if (round % 3 == 0) {
                cache.remove("k");
            } else if (round % 101 == 0) {
                cache.clear();
            }
        }

        assertThat(versions).doesNotHaveDuplicates();
    }

    @Test
    void idleCacheSendsOneEventForEachExpiredEntryAndCountsNoEviction() {
        LarderCache<String, String> cache = caches.create(
                source.writeThrough(listened()).setStatisticsEnabled(true).setExpiry(Expiry.absolute(SECOND)));
        Caches.range(5000).forEach(key -> cache.put("k" + key, "v"));
        cache.put("later", "v", MINUTE);

        advanceMillis(1000);

        eventually().untilAsserted(() -> {
            assertThat(Collections.frequency(listener.types(), EventType.EXPIRED))
                    .isEqualTo(5000);
            assertThat(cache.metrics().entries()).isEqualTo(1);
            assertThat(cache.metrics().expiredEntries()).isEqualTo(5000);
        });
        assertThat(Beans.statistics(cache).getCacheEvictions()).isZero();
        assertThat(Beans.statistics(cache).getCacheRemovals()).isZero();
        assertThat(source.calls()).containsOnly("write");
    }

    @ParameterizedTest
    @MethodSource("policies")
    void idleCacheExpiresAnEntryWhoseTimeoutWasShortened(Expiry expiry) {
        LarderCache<String, String> cache = caches.create(listened().setExpiry(expiry));
        cache.put("k", "v");

        cache.resetTimeout("k", SECOND);
        advanceMillis(1000);

        eventually()
                .untilAsserted(
                        () -> assertThat(listener.events()).containsExactly(created("k", "v"), expired("k", "v")));
    }

    @Test
    void idleCacheLetsGoOfExpiredKeysAndValues() {
        Cache<Object, Object> cache =
                caches.create(caches.configuration().setStoreByValue(false).setExpiry(Expiry.absolute(SECOND)));
        Object entry = new Object();
        WeakReference<Object> reference = new WeakReference<>(entry);
        cache.put(entry, entry);
        entry = null;

        advanceMillis(1000);

        Garbage.assertCollected(reference);
    }
}
