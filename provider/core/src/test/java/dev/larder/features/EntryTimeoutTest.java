package dev.larder.features;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntryTimeoutTest extends FeatureFixture {
    /** A value is its own timeout in seconds, or "policy". */
    private LarderCache<String, String> timed() {
        return caches.create(source.readAndWriteThrough(plain())
                .setExpiry(Expiry.absolute(ofHours(1)))
                .setEntryTimeout((key, value) -> value.equals("policy") ? null : ofSeconds(Long.parseLong(value))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "putAll", "processor", "lock", "load", "getAll", "function", "async"})
    void everyWriteAndLoadGetsTheValuesTimeout(String way) {
        var cache = timed();
        source.with("k", "7");

        switch (way) {
            case "put" -> cache.put("k", "7");
            case "putAll" -> cache.putAll(Map.of("k", "7"));
            case "processor" ->
                cache.invoke("k", (entry, arguments) -> {
                    entry.setValue("7");
                    return null;
                });
            case "lock" -> cache.lock("k", LEASE, Duration.ZERO).putAndUnlock("7");
            case "load" -> cache.get("k");
            case "getAll" -> cache.getAll(Set.of("k"));
            case "function" -> cache.get("k", key -> "7");
            default -> cache.async().put("k", "7").join();
        }

        assertExpiresIn(cache, "k", ofSeconds(7));
    }

    @Test
    void namedTimeoutWinsAndNullMeansThePolicy() {
        var cache = timed();
        cache.put("named", "7", ofSeconds(9));
        assertExpiresIn(cache, "named", ofSeconds(9));

        cache.put("plain", "policy");
        assertExpiresIn(cache, "plain", ofHours(1));
    }

    @Test
    void valueWhoseTimeIsUpIsReturnedButNotKept() {
        var cache = timed();
        cache.put("replaced", "7");

        cache.put("replaced", "0");

        assertThat(cache.get("k", key -> "-5")).isEqualTo("-5");
        assertThat(keysOf(cache)).isEmpty();
    }

    @Test
    void failureChangesNothingAndCallsNoWriter() {
        var cache = timed();
        cache.put("k", "7");

        assertThatThrownBy(() -> cache.put("k", "secret"))
                .isInstanceOf(CacheException.class)
                .hasMessageContaining("EntryTimeout")
                .hasMessageNotContaining("secret");

        assertThat(cache.get("k")).isEqualTo("7");
        assertThat(source.data()).containsEntry("k", "7");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void slidingEntryEndsAtMostSoLongAfterItsLastWrite(boolean ownTimeout) {
        var cache = cache(Expiry.sliding(ofMinutes(2)).atMost(ofMinutes(5)));
        cache.put("k", "first");
        advance(ofMinutes(1));
        if (ownTimeout) {
            cache.put("k", "v", ofMinutes(3));
        } else {
            cache.put("k", "v");
        }

        for (int minute = 1; minute < 5; minute++) {
            advance(ofMinutes(1));
            assertThat(cache.get("k")).isEqualTo("v");
        }

        assertExpiresIn(cache, "k", ofMinutes(1));
    }
}
