package dev.larder.features;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.RecordingListener.Event;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.cache.expiry.AccessedExpiryPolicy;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.expiry.ModifiedExpiryPolicy;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExpiryPolicyTest extends FeatureFixture {
    private static final Duration TIME = ofMinutes(1);
    private static final javax.cache.expiry.Duration STANDARD_TIME = javax.cache.expiry.Duration.ONE_MINUTE;

    static Stream<Arguments> policies() {
        return Stream.of(
                Arguments.of(Expiry.absolute(TIME), 80),
                Arguments.of(new ModifiedExpiryPolicy(STANDARD_TIME), 80),
                Arguments.of(Expiry.sliding(TIME), 100),
                Arguments.of(new TouchedExpiryPolicy(STANDARD_TIME), 100),
                Arguments.of(new CreatedExpiryPolicy(STANDARD_TIME), 60),
                Arguments.of(new AccessedExpiryPolicy(STANDARD_TIME), 100));
    }

    @ParameterizedTest
    @MethodSource("policies")
    void policyDecidesWhatRestartsTheClock(ExpiryPolicy policy, int deadlineSeconds) {
        var cache = caches.create(plain().setExpiryPolicyFactory(() -> policy));
        cache.put("k", "created at 0 s");
        advance(ofSeconds(20));
        cache.put("k", "updated at 20 s, read at 40 s");
        advance(ofSeconds(20));
        cache.get("k");

        assertExpiresIn(cache, "k", ofSeconds(deadlineSeconds - 40));
    }

    @Test
    void neverAndAPlainConfigurationKeepEntriesForGood() {
        for (var cache : List.of(cache(Expiry.never()), cache())) {
            cache.put("k", "v");
            advance(ofDays(10_000));

            assertThat(cache.getEntry("k").timeLeft()).isEmpty();
        }
    }

    @Test
    void newLarderConfigurationExpiresTenMinutesAfterAWrite() {
        var cache = caches.create(new LarderConfiguration<String, String>().setTicker(caches.ticker()));
        cache.put("k", "v");
        advance(ofMinutes(4));
        cache.get("k");

        assertExpiresIn(cache, "k", ofMinutes(6));
    }

    static Stream<Named<Predicate<LarderCache<String, String>>>> reads() {
        return Stream.of(
                named("get", cache -> cache.get("k") != null),
                named("getAll", cache -> !cache.getAll(Set.of("k")).isEmpty()),
                named("getEntry", cache -> cache.getEntry("k") != null),
                named("bounded get", cache -> cache.get("k", ofDays(1)) != null),
                named(
                        "view getAll",
                        cache -> !cache.with(youngerThan(ofDays(1)))
                                .getAll(Set.of("k"))
                                .isEmpty()),
                named("iterator", cache -> !keysOf(cache).isEmpty()),
                named("invoke", cache -> cache.invoke("k", (entry, arguments) -> entry.getValue() != null)));
    }

    @ParameterizedTest
    @MethodSource("reads")
    void noReadReturnsAnExpiredEntry(Predicate<LarderCache<String, String>> finds) {
        var cache = cache(Expiry.absolute(TIME));
        cache.put("k", "v");
        assertThat(finds.test(cache)).isTrue();

        advance(TIME);

        assertThat(finds.test(cache)).isFalse();
    }

    @ParameterizedTest
    @MethodSource("reads")
    void everyReadSlidesAnEntryByItsOwnTimeout(Predicate<LarderCache<String, String>> finds) {
        var cache = cache(Expiry.sliding(TIME));
        cache.put("k", "v", ofSeconds(10));
        advance(ofSeconds(9));

        assertThat(finds.test(cache)).isTrue();

        assertExpiresIn(cache, "k", ofSeconds(10));
    }

    @Test
    void hugePolicyDurationSaturates() {
        for (Expiry expiry : List.of(Expiry.absolute(HUGE), Expiry.sliding(HUGE), Expiry.sliding(ofDays(106_000)))) {
            var cache = cache(expiry);
            advance(ofDays(1000));
            cache.put("k", "v");
            cache.get("k");
            advance(ofDays(10_000));

            assertThat(cache.get("k")).isEqualTo("v");
        }
    }

    @Test
    void expiredEntriesAreFreedAndAnnouncedWithNoFurtherUse() {
        var byPolicy = cache(Expiry.absolute(TIME));
        var byTimeout = cache();
        byPolicy.put("policy", "v");
        byPolicy.put("shortened", "v", ofDays(1));
        byPolicy.resetTimeout("shortened", TIME);
        byTimeout.put("timeout", "v", TIME);
        listener.forget();

        advance(TIME);

        eventually()
                .untilAsserted(() -> assertThat(listener.events())
                        .containsExactlyInAnyOrder(
                                Event.expired("policy", "v"),
                                Event.expired("shortened", "v"),
                                Event.expired("timeout", "v")));
        eventually()
                .until(() -> byPolicy.metrics().entries() + byTimeout.metrics().entries() == 0);
    }
}
