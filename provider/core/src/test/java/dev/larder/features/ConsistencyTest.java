package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Named.named;

import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.RequestOptions;
import dev.larder.Session;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConsistencyTest extends FeatureFixture {
    private static final RequestOptions BYPASS = defaults().withBypass(true);

    static Stream<Named<RequestOptions>> aroundTheCache() {
        return Stream.of(
                named("consistent prefix", defaults().withConsistency(Consistency.CONSISTENT_PREFIX)),
                named("bounded staleness", defaults().withConsistency(Consistency.BOUNDED_STALENESS)),
                named("strong", defaults().withConsistency(Consistency.STRONG)),
                named("bypass", BYPASS),
                named("bypass in a session", BYPASS.withSession(Session.start())));
    }

    @ParameterizedTest
    @MethodSource("aroundTheCache")
    void readGoesToTheSourceAndNeitherReadsNorFillsTheCache(RequestOptions options) {
        var cache = cacheOverSource();
        cache.put("cached", "old");
        cache.with(defaults()).page(NAMES, null, rows);
        source.with("cached", "new").with("uncached", "new");
        rows.set(0, "new");
        CacheView<String, String> view = cache.with(options);

        assertThat(view.get("cached")).isEqualTo("new");
        assertThat(view.get("uncached", key -> "from the function")).isEqualTo("from the function");
        assertThat(view.getAll(Set.of("cached", "uncached", "nowhere")))
                .isEqualTo(Map.of("cached", "new", "uncached", "new"));
        assertThat(view.query(NAMES, rows)).containsExactly("new", "b", "c", "d", "e");

        assertThat(cache.metrics().entries()).isEqualTo(2);
        assertThat(cache.get("cached")).isEqualTo("old");
        assertThat(cache.with(defaults()).page(NAMES, null, rows).items()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @MethodSource("aroundTheCache")
    void readWithNoSourceSaysSo(RequestOptions options) {
        var cache = cache();
        cache.put("k", "v");
        CacheView<String, String> view = cache.with(options);

        assertThat(List.<ThrowingCallable>of(() -> view.get("k"), () -> view.getAll(Set.of("k"))))
                .allSatisfy(read -> assertThatExceptionOfType(CacheException.class)
                        .isThrownBy(read)
                        .withMessageContainingAll(cache.getName(), "source"));
        assertThat(cache.get("k")).isEqualTo("v");
    }

    @ParameterizedTest
    @MethodSource("aroundTheCache")
    void failingSourceIsALoaderException(RequestOptions options) {
        CacheView<String, String> view = cacheOverSource().with(options);
        source.onLoad(key -> {
            throw new IllegalStateException("down");
        });

        assertThat(List.<ThrowingCallable>of(
                        () -> view.get("k"),
                        () -> view.get("k", source::load),
                        () -> view.getAll(Set.of("k")),
                        () -> view.page(NAMES, "not an offset", rows)))
                .allSatisfy(read ->
                        assertThatExceptionOfType(CacheLoaderException.class).isThrownBy(read));
    }

    @ParameterizedTest
    @EnumSource(names = {"EVENTUAL", "SESSION"})
    void weakLevelsUseTheCache(Consistency level) {
        source.with("k", "v");
        CacheView<String, String> view = cacheOverSource().with(defaults().withConsistency(level));

        view.get("k");
        view.get("k");

        assertThat(source.loadedKeys()).containsExactly("k");
    }

    @ParameterizedTest
    @EnumSource
    void writesFillTheCacheAtEveryLevel(Consistency level) {
        var cache = cacheOverSource();
        CacheView<String, String> view = cache.with(defaults().withConsistency(level));

        view.put("single", "v");
        view.putAll(Map.of("bulk", "v", "removed", "v"));

        assertThat(view.remove("removed")).isTrue();
        assertThat(view.remove("removed")).isFalse();
        assertThat(keysOf(cache)).containsExactlyInAnyOrder("single", "bulk");
        assertThat(source.data()).containsOnlyKeys("single", "bulk");
    }

    @Test
    void bypassedWritesGoToTheWriterAndDropTheCachedCopy() {
        var cache = cacheOverSource();
        cache.putAll(Map.of("single", "old", "bulk", "old"));
        source.forgetCalls();

        cache.with(BYPASS).put("single", "new");
        cache.with(BYPASS).putAll(Map.of("bulk", "new", "uncached", "new"));

        assertThat(source.calls()).containsExactly("write", "writeAll");
        assertThat(source.data()).isEqualTo(Map.of("single", "new", "bulk", "new", "uncached", "new"));
        assertThat(keysOf(cache)).isEmpty();
    }

    @Test
    void bypassedBulkWriteThatFailsHalfWayLeavesNoCopyThatTheSourceHasReplaced() {
        var cache = cacheOverSource();
        cache.putAll(Map.of("a", "old", "b", "old"));
        AtomicInteger changes = new AtomicInteger();
        source.onChange(key -> {
            if (changes.incrementAndGet() == 2) {
                throw new IllegalStateException("down");
            }
        });

        assertThatExceptionOfType(CacheWriterException.class)
                .isThrownBy(() -> cache.with(BYPASS).putAll(Map.of("a", "new", "b", "new")));

        assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(source.data()).containsValues("old", "new");
    }

    @Test
    void bypassedWriteNeedsNoRoom() {
        var cache = caches.create(source.writeThrough(plain()).setMaxEntries(1).setEvictionEnabled(false));
        cache.put("fills it", "v");

        cache.with(BYPASS).put("k", "v");

        assertThat(source.data()).containsKey("k");
        assertThat(keysOf(cache)).containsExactly("fills it");
    }

    @Test
    void optionsAreImmutable() {
        RequestOptions changed =
                defaults().withMaxStaleness(ofSeconds(1)).withBypass(true).withSession(Session.start());

        assertThat(changed.consistency()).isEqualTo(Consistency.SESSION);
        assertThat(changed.maxStaleness()).isEqualTo(ofSeconds(1));
        assertThat(changed.bypass()).isTrue();
        assertThat(defaults().consistency()).isEqualTo(Consistency.EVENTUAL);
        assertThat(defaults().maxStaleness()).isEqualTo(ofMinutes(5));
        assertThat(defaults().bypass()).isFalse();
        assertThat(defaults().session()).isEmpty();
    }
}
