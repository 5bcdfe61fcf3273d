package dev.larder.jcache;

import static dev.larder.jcache.ScriptedPolicy.millis;
import static dev.larder.testing.RecordingListener.Event.created;
import static dev.larder.testing.RecordingListener.Event.expired;
import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.testing.Beans;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.event.EventType;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.Duration;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** JCache's own policies, and users'. */
class ExpiryPolicyTest extends CacheTestBase {
    private LarderCache<String, String> cacheWith(ExpiryPolicy policy) {
        return caches.create(strings().setExpiryPolicyFactory(() -> policy));
    }

    private Cache<String, String> observedCacheWith(ExpiryPolicy policy) {
        return caches.create(source.readAndWriteThrough(listened())
                .setStatisticsEnabled(true)
                .setExpiryPolicyFactory(() -> policy));
    }

    @ParameterizedTest
    @EnumSource
    void accessCanShortenALife(Read read) {
        Cache<String, String> cache = cacheWith(new ScriptedPolicy(Duration.ONE_HOUR, millis(100), null));
        cache.put("k", "v");

        assertThat(read.apply(cache, "k")).isEqualTo("v");
        advanceMillis(250);

        assertThat(read.apply(cache, "k")).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void accessCanLengthenALife(Read read) {
        Cache<String, String> cache = cacheWith(new ScriptedPolicy(millis(400), Duration.ONE_HOUR, null));
        cache.put("k", "v");

        read.apply(cache, "k");
        advanceMillis(550);

        assertThat(cache.get("k")).isEqualTo("v");
    }

    @ParameterizedTest
    @EnumSource
    void accessCanGiveAnEternalEntryADeadlineThatIsKeptInTheBackground(Read read) {
        Cache<String, String> cache = observedCacheWith(new ScriptedPolicy(Duration.ETERNAL, millis(100), null));
        cache.put("k", "v");

        read.apply(cache, "k");
        advanceMillis(100);

        eventually().untilAsserted(() -> assertThat(listener.events()).endsWith(expired("k", "v")));
    }

    @Test
    void lifeShortenedByAccessIsKeptInTheBackground() {
        Cache<String, String> cache = observedCacheWith(new ScriptedPolicy(Duration.ONE_DAY, millis(100), null));
        cache.put("k", "v");

        cache.get("k");
        advanceMillis(100);

        eventually().untilAsserted(() -> assertThat(listener.events()).endsWith(expired("k", "v")));
    }

    @Test
    void accessCanMakeAnEntryEternal() {
        Cache<String, String> cache = cacheWith(new ScriptedPolicy(millis(100), Duration.ETERNAL, null));
        cache.put("k", "v");

        cache.get("k");
        caches.ticker().advance(java.time.Duration.ofDays(10_000));

        assertThat(cache.get("k")).isEqualTo("v");
    }

    @ParameterizedTest
    @EnumSource
    void updateKeepsTheDeadlineOfCreatedAndAccessedPolicies(Update update) {
        for (ExpiryPolicy policy : new ExpiryPolicy[] {
            new CreatedExpiryPolicy(millis(700)),
            new AccessedExpiryPolicy(millis(700)),
            new ScriptedPolicy(millis(700), null, null)
        }) {
            Cache<String, String> cache = cacheWith(policy);
            cache.put("k", "old");
            advanceMillis(350);

            update.apply(cache, "k", "old", "new");

            advanceMillis(349);
            assertThat(cache.containsKey("k")).isTrue();
            advanceMillis(1);
            assertThat(cache.get("k")).isNull();
        }
    }

    @Test
    void putOverAnExpiredEntryIsACreation() {
        Cache<String, String> cache = cacheWith(new CreatedExpiryPolicy(millis(700)));
        cache.put("k", "old");
        advanceMillis(700);

        cache.put("k", "new");
        advanceMillis(699);

        assertThat(cache.get("k")).isEqualTo("new");
    }

    static Stream<Duration> hugeDurations() {
        return Stream.of(
                new Duration(TimeUnit.DAYS, 200 * 365),
                new Duration(TimeUnit.DAYS, 292 * 365),
                new Duration(TimeUnit.DAYS, 300 * 365),
                millis(Long.MAX_VALUE),
                new Duration(TimeUnit.DAYS, Long.MAX_VALUE),
                Duration.ETERNAL);
    }

    @ParameterizedTest
    @MethodSource("hugeDurations")
    void hugeDurationsSaturate(Duration huge) {
        for (ExpiryPolicy policy :
                new ExpiryPolicy[] {new TouchedExpiryPolicy(huge), new ScriptedPolicy(huge, huge, huge)}) {
            Cache<String, String> cache = cacheWith(policy);
            caches.ticker().advance(java.time.Duration.ofDays(400));
            cache.put("k", "old");
            assertThat(cache.get("k")).isEqualTo("old");
            assertThat(cache.get("k")).isEqualTo("old");
            cache.put("k", "new");
            caches.ticker().advance(java.time.Duration.ofDays(3650));
            assertThat(cache.get("k")).isEqualTo("new");
        }
    }

    @Test
    void zeroOnCreationStoresNothingButTheWriterRuns() {
        Cache<String, String> cache = observedCacheWith(new CreatedExpiryPolicy(Duration.ZERO));

        cache.put("a", "1");
        assertThat(cache.putIfAbsent("b", "2")).isTrue();
        cache.invoke("c", Update.setting("3"));

        assertThat(source.data()).containsOnlyKeys("a", "b", "c");
        assertThat(Caches.contents(cache)).isEmpty();
        assertThat(listener.events()).isEmpty();
        assertThat(Beans.statistics(cache).getCachePuts()).isZero();
    }

    @Test
    void zeroOnCreationStillReturnsALoadedValue() {
        Cache<String, String> cache = observedCacheWith(new CreatedExpiryPolicy(Duration.ZERO));
        source.with("k", "v");

        assertThat(cache.get("k")).isEqualTo("v");
        assertThat(cache.getAll(Set.of("k"))).containsEntry("k", "v");
        assertThat(cache.containsKey("k")).isFalse();
        assertThat(listener.events()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void zeroOnAccessLetsOneReadThrough(Read read) {
        Cache<String, String> cache = caches.create(
                listened().setExpiryPolicyFactory(() -> new ScriptedPolicy(Duration.ETERNAL, Duration.ZERO, null)));
        cache.put("k", "v");

        assertThat(read.apply(cache, "k")).isEqualTo("v");
        assertThat(read.apply(cache, "k")).isNull();

        eventually()
                .untilAsserted(
                        () -> assertThat(listener.events()).containsExactly(created("k", "v"), expired("k", "v")));
    }

    @ParameterizedTest
    @EnumSource
    void zeroOnUpdateEndsTheEntryAfterAnUpdateAndAPut(Update update) {
        Cache<String, String> cache = observedCacheWith(new ScriptedPolicy(Duration.ETERNAL, null, Duration.ZERO));
        cache.put("k", "old");

        update.apply(cache, "k", "old", "new");

        assertThat(cache.containsKey("k")).isFalse();
        assertThat(Beans.statistics(cache).getCachePuts()).isEqualTo(2);
        eventually()
                .untilAsserted(() -> assertThat(listener.types())
                        .containsExactly(EventType.CREATED, EventType.UPDATED, EventType.EXPIRED));
    }

    @Test
    void policyThatThrowsGivesTenMinutesWhichAccessAndUpdateLeaveAlone() {
        Duration day = Duration.ONE_DAY;
        LarderCache<String, String> cache = cacheWith(new ScriptedPolicy(day, day, day).onCall(this::fail));
        cache.put("k", "old");
        advanceMillis(599_999);

        assertThat(cache.get("k")).isEqualTo("old");
        cache.put("k", "new");
        advanceMillis(1);

        assertThat(cache.get("k")).isNull();
        assertThat(log.entries()).anyMatch(entry -> entry.contains(cache.getName()));
    }

    @Test
    void nullOnCreationMeansNoDeadline() {
        LarderCache<String, String> cache = cacheWith(new ScriptedPolicy(null, null, null));
        cache.put("k", "v");

        assertThat(cache.getEntry("k").timeLeft()).isEmpty();
    }
}
