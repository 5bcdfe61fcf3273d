package dev.larder.features;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.RequestOptions;
import dev.larder.Session;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.cache.event.EventType;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotFoundTest extends FeatureFixture {
    private static final Duration TIMEOUT = ofSeconds(30);

    private LarderConfiguration<String, String> marking() {
        return source.readThrough(plain()).setExpiry(Expiry.sliding(ofHours(1))).setNotFoundTimeout(TIMEOUT);
    }

    private LarderCache<String, String> marked() {
        var cache = caches.create(marking());
        assertThat(cache.get("k")).isNull();
        source.with("k", "there").forgetCalls();
        return cache;
    }

    @Test
    void everyReadThatLoadsHonoursAMarkUntilItsTimeout() {
        var cache = marked();
        advance(TIMEOUT.minusNanos(1));

        assertThat(cache.get("k")).isNull();
        assertThat(cache.getAll(Set.of("k"))).isEmpty();
        assertThat(cache.<String>invoke("k", (entry, arguments) -> entry.getValue()))
                .isNull();
        assertThat(cache.async().get("k")).isCompletedWithValue(null);
        assertThat(source.loadedKeys()).isEmpty();

        advance(Duration.ofNanos(1));
        assertThat(cache.get("k")).isEqualTo("there");
    }

    @Test
    void bulkReadsProcessorsAndStagesLeaveMarks() {
        var cache = caches.create(marking());
        cache.getAll(Set.of("a", "b"));
        cache.invoke("c", (entry, arguments) -> entry.getValue());
        cache.async().get("d", key -> completedFuture(null)).join();
        source.forgetCalls();

        assertThat(cache.getAll(Set.of("a", "b", "c", "d"))).isEmpty();

        assertThat(source.loadedKeys()).isEmpty();
    }

    @Test
    void toEveryOtherCallAndToListenersTheKeyIsAbsent() {
        var cache = marked();

        assertThat(cache.containsKey("k")).isFalse();
        assertThat(cache.getEntry("k")).isNull();
        assertThat(keysOf(cache)).isEmpty();
        assertThat(cache.putIfAbsent("k", "v")).isTrue();

        assertThat(listener.types()).containsExactly(EventType.CREATED);
        assertThat(cache.metrics().entries()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"put", "remove", "replace", "removeAll", "removeEverything", "clear", "bypass"})
    void markEndsWithAnyWrite(String write) {
        var cache = marked();

        switch (write) {
            case "put" -> {
                cache.put("k", "brief", ofSeconds(1));
                advance(ofSeconds(1));
            }
            case "remove" -> cache.remove("k");
            case "replace" -> cache.replace("k", "v");
            case "removeAll" -> cache.removeAll(Set.of("k"));
            case "removeEverything" -> cache.removeAll();
            case "clear" -> cache.clear();
            default -> cache.with(RequestOptions.defaults().withBypass(true)).put("k", "v");
        }

        assertThat(cache.get("k")).isEqualTo("there");
    }

    @Test
    void writeDuringTheLoadKeepsTheMarkOut() {
        var cache = caches.create(marking());
        source.onLoad(cache::remove);

        assertThat(cache.get("k")).isNull();

        source.onLoad(key -> {}).with("k", "there");
        assertThat(cache.get("k")).isEqualTo("there");
    }

    @Test
    void markObeysAStalenessBound() {
        var cache = marked();
        advance(ofSeconds(5));

        assertThat(cache.get("k", ofSeconds(6))).isNull();
        assertThat(cache.get("k", ofSeconds(5))).isEqualTo("there");
    }

    @Test
    void newSessionDoesNotTrustAMark() {
        assertThat(marked().with(RequestOptions.defaults().withSession(Session.start()))
                        .get("k"))
                .isEqualTo("there");
    }

    @Test
    void loadAllIgnoresAMark() {
        var cache = marked();
        CompletionListenerFuture loaded = new CompletionListenerFuture();

        cache.loadAll(Set.of("k"), false, loaded);

        eventually().until(loaded::isDone);
        assertThat(cache.get("k")).isEqualTo("there");
    }

    @Test
    void loadersMarkDoesNotStopAFunctionButItsOwnDoes() {
        var cache = marked();
        AtomicInteger calls = new AtomicInteger();

        cache.get("k", key -> calls.incrementAndGet() == 1 ? null : "again");

        assertThat(cache.get("k", key -> calls.incrementAndGet() + "")).isNull();
        assertThat(calls).hasValue(1);
    }

    @Test
    void marksTakeRoomLikeEntries() {
        var cache = caches.create(marking().setMaxEntries(10));

        IntStream.range(0, 100).forEach(i -> cache.get("k" + i));

        assertThat(cache.metrics().entries()).isEqualTo(10);
    }
}
