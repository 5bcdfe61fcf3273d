package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.event.EventType;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TimeoutTest extends FeatureFixture {
    private static final Duration POLICY = ofMinutes(1);

    static Stream<Expiry> policies() {
        return Stream.of(Expiry.never(), Expiry.absolute(POLICY), Expiry.sliding(POLICY));
    }

    @ParameterizedTest
    @MethodSource("policies")
    void timeoutReplacesThePolicysDurationWhetherShorterOrLonger(Expiry expiry) {
        var cache = cache(expiry);
        cache.put("short", "v", ofSeconds(5));
        cache.putIfAbsent("long", "v", ofSeconds(500));

        assertExpiresIn(cache, "short", ofSeconds(5));
        assertExpiresIn(cache, "long", ofSeconds(495));
    }

    @Test
    void readsDoNotMoveATimeoutUnlessThePolicySlides() {
        for (var cache : List.of(cache(), cache(Expiry.absolute(POLICY)))) {
            cache.put("k", "v", ofSeconds(10));
            advance(ofSeconds(6));
            cache.get("k");

            assertExpiresIn(cache, "k", ofSeconds(4));
        }
    }

    static Stream<Named<Consumer<LarderCache<String, String>>>> plainWrites() {
        return Stream.of(
                named("put", cache -> cache.put("k", "new")),
                named("putAll", cache -> cache.putAll(Map.of("k", "new"))),
                named("getAndPut", cache -> cache.getAndPut("k", "new")),
                named("replace", cache -> cache.replace("k", "new")),
                named("replace if equal", cache -> cache.replace("k", "v", "new")),
                named(
                        "replaceIfVersion",
                        cache -> cache.replaceIfVersion("k", cache.getEntry("k").version(), "new")),
                named("putAndUnlock", cache -> cache.getAndLock("k", LEASE).putAndUnlock("new")),
                named("view put", cache -> cache.with(defaults()).put("k", "new")),
                named("refresh", cache -> cache.with(youngerThan(Duration.ZERO)).get("k", key -> "new")),
                named(
                        "invoke",
                        cache -> cache.invoke("k", (entry, arguments) -> {
                            entry.setValue("new");
                            return null;
                        })));
    }

    @ParameterizedTest
    @MethodSource("plainWrites")
    void nextPlainWriteReturnsTheEntryToThePolicy(Consumer<LarderCache<String, String>> write) {
        var never = cache();
        var absolute = cache(Expiry.absolute(POLICY));
        var sliding = cache(Expiry.sliding(POLICY));
        for (var cache : List.of(never, absolute, sliding)) {
            cache.put("k", "v", ofSeconds(5));
            write.accept(cache);
        }
        advance(ofSeconds(10));

        assertThat(never.getEntry("k").timeLeft()).isEmpty();
        assertThat(sliding.get("k")).isEqualTo("new");
        assertExpiresIn(absolute, "k", ofSeconds(50));
        assertExpiresIn(sliding, "k", ofSeconds(10));
    }

    @Test
    void timeoutAndPlainWriteAlsoWorkUnderAPolicyThatIgnoresUpdates() {
        var cache = caches.create(
                plain().setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_MINUTE)));
        cache.put("timed", "v");
        cache.put("timed", "v", ofSeconds(5));
        cache.put("returned", "v", ofDays(1));
        cache.put("returned", "v");

        assertExpiresIn(cache, "timed", ofSeconds(5));
        assertExpiresIn(cache, "returned", ofSeconds(55));
    }

    @Test
    void putIfAbsentLeavesAPresentEntryAndItsDeadlineAlone() {
        var cache = cache(Expiry.absolute(POLICY));
        cache.put("k", "first");

        assertThat(cache.putIfAbsent("k", "second", ofSeconds(1))).isFalse();

        assertThat(cache.get("k")).isEqualTo("first");
        assertExpiresIn(cache, "k", POLICY);
        assertThat(cache.putIfAbsent("k", "third", ofSeconds(1))).isTrue();
    }

    @ParameterizedTest
    @MethodSource("policies")
    void resetTimeoutStartsNowAndChangesNeitherVersionNorAge(Expiry expiry) {
        var cache = caches.create(source.writeThrough(plain().setExpiry(expiry)));
        cache.put("k", "v");
        advance(ofSeconds(50));
        LarderEntry<String, String> before = cache.getEntry("k");

        assertThat(cache.resetTimeout("k", ofSeconds(20))).isTrue();

        LarderEntry<String, String> after = cache.getEntry("k");
        assertThat(after.version()).isEqualTo(before.version());
        assertThat(after.age()).isEqualTo(before.age());
        assertThat(after.timeLeft()).contains(ofSeconds(20));
        assertThat(listener.types()).containsExactly(EventType.CREATED);
        assertThat(source.calls()).containsExactly("write");
        assertExpiresIn(cache, "k", ofSeconds(20));
    }

    @Test
    void resetTimeoutIsFalseForAnAbsentOrExpiredKey() {
        var cache = cache(Expiry.absolute(POLICY));
        cache.put("expired", "v");
        advance(POLICY);

        assertThat(cache.resetTimeout("absent", POLICY)).isFalse();
        assertThat(cache.resetTimeout("expired", POLICY)).isFalse();
        assertThat(keysOf(cache)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("policies")
    void hugeTimeoutsSaturate(Expiry expiry) {
        var cache = cache(expiry);
        advance(ofDays(1000));
        cache.put("put", "v", HUGE);
        cache.put("nearly", "v", ofNanos(Long.MAX_VALUE - 1_000_000_000));
        cache.put("reset", "v");
        cache.resetTimeout("reset", HUGE);
        cache.lock("unlocked", HUGE, HUGE).putAndUnlock("v", HUGE);
        Set<String> keys = Set.of("put", "nearly", "reset", "unlocked");
        cache.getAll(keys);

        advance(ofDays(10_000));

        assertThat(cache.getAll(keys)).containsOnlyKeys(keys);
    }

    @Test
    void expiredEntryMakesRoomBeforeALiveOneIsEvicted() {
        var cache = cacheOfAtMost(2);
        cache.put("oldest", "v");
        cache.put("expired", "v", ofSeconds(1));
        advance(ofSeconds(1));

        cache.put("new", "v");

        assertThat(keysOf(cache)).containsExactlyInAnyOrder("oldest", "new");
        assertThat(cache.metrics().evictedEntries()).isZero();
    }
}
