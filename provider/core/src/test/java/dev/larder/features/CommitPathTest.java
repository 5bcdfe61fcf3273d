package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Named.named;

import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.RecordingListener.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.integration.CacheWriterException;
import javax.management.JMException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every extended write is an ordinary one to writers, listeners, statistics and store-by-value. */
class CommitPathTest extends FeatureFixture {
    private static final Duration TIMEOUT = ofMinutes(1);
    private static final List<String> OLD = List.of("old");

    private final MapSource<String, List<String>> lists = new MapSource<>();
    private final RecordingListener<String, List<String>> events = new RecordingListener<>();
    private LarderCache<String, List<String>> cache;

    /** Gives the key "k" a new value. */
    interface Write extends BiConsumer<LarderCache<String, List<String>>, List<String>> {}

    static Stream<Named<Write>> updates() {
        return Stream.of(
                named("put with a timeout", (cache, value) -> cache.put("k", value, TIMEOUT)),
                named("replaceIfVersion", (cache, value) -> cache.replaceIfVersion("k", version(cache), value)),
                named(
                        "putAndUnlock",
                        (cache, value) -> cache.getAndLock("k", LEASE).putAndUnlock(value)),
                named(
                        "putAndUnlock with a timeout",
                        (cache, value) -> cache.getAndLock("k", LEASE).putAndUnlock(value, TIMEOUT)),
                named("view put", (cache, value) -> cache.with(defaults()).put("k", value)),
                named("view putAll", (cache, value) -> cache.with(defaults()).putAll(Map.of("k", value))));
    }

    static Stream<Named<Consumer<LarderCache<String, List<String>>>>> removals() {
        return Stream.of(
                named("removeIfVersion", cache -> cache.removeIfVersion("k", version(cache))),
                named("view remove", cache -> cache.with(defaults()).remove("k")),
                named(
                        "bypassed remove",
                        cache -> cache.with(defaults().withBypass(true)).remove("k")));
    }

    @BeforeEach
    void createCacheWithOneEntry() {
        cache = caches.create(lists.writeThrough(caches.configuration())
                .setStatisticsEnabled(true)
                .addCacheEntryListenerConfiguration(events.synchronous()));
        cache.put("k", OLD);
        events.forget();
    }

    @ParameterizedTest
    @MethodSource("updates")
    void updateReachesWriterListenerAndStatisticsAndIsCopied(Write write) throws JMException {
        List<String> value = new ArrayList<>(List.of("new"));

        write.accept(cache, value);

        assertThat(lists.data()).containsEntry("k", value);
        assertThat(events.events()).containsExactly(Event.updated("k", OLD, value));
        assertThat(statisticsOf(cache).getCachePuts()).isEqualTo(2);
        value.clear();
        assertThat(cache.get("k")).containsExactly("new");
    }

    @Test
    void putIfAbsentWithATimeoutIsAnOrdinaryCreation() throws JMException {
        List<String> value = new ArrayList<>(List.of("new"));

        cache.putIfAbsent("k", value, TIMEOUT);
        cache.putIfAbsent("other", value, TIMEOUT);

        assertThat(lists.data()).isEqualTo(Map.of("k", OLD, "other", value));
        assertThat(events.events()).containsExactly(Event.created("other", value));
        assertThat(statisticsOf(cache).getCachePuts()).isEqualTo(2);
        value.clear();
        assertThat(cache.get("other")).containsExactly("new");
    }

    @ParameterizedTest
    @MethodSource("removals")
    void removalReachesWriterListenerAndStatistics(Consumer<LarderCache<String, List<String>>> remove)
            throws JMException {
        remove.accept(cache);

        assertThat(cache.containsKey("k")).isFalse();
        assertThat(lists.data()).isEmpty();
        assertThat(events.events()).containsExactly(Event.removed("k", OLD));
        assertThat(statisticsOf(cache).getCacheRemovals()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource("updates")
    void failedWriterLeavesTheEntryAsItWas(Write write) {
        long version = version(cache);
        lists.onChange(key -> {
            throw new IllegalStateException("down");
        });

        assertThatExceptionOfType(CacheWriterException.class).isThrownBy(() -> write.accept(cache, List.of("new")));

        assertThat(version(cache)).isEqualTo(version);
        assertThat(cache.getEntry("k").timeLeft()).isEmpty();
        assertThat(events.events()).isEmpty();
    }

    @Test
    void extendedReadsReturnCopies() {
        CacheView<String, List<String>> view = cache.with(defaults());
        view.get("loaded", key -> new ArrayList<>(OLD)).clear();

        cache.getEntry("loaded").getValue().clear();
        cache.get("loaded", TIMEOUT).clear();
        view.getAll(Set.of("loaded")).get("loaded").clear();
        try (EntryLock<List<String>> lock = cache.getAndLock("loaded", LEASE)) {
            lock.value().clear();
        }

        assertThat(cache.get("loaded")).isEqualTo(OLD);
    }

    @Test
    void keysAreCopiedToo() {
        LarderCache<List<String>, String> byList = caches.create();
        List<String> key = new ArrayList<>(List.of("locked"));
        EntryLock<String> lock = byList.lock(key, LEASE, Duration.ZERO);
        key.set(0, "loaded");
        byList.with(defaults()).get(key, same -> "loaded");
        key.set(0, "changed");

        lock.putAndUnlock("locked");

        assertThat(byList.get(List.of("locked"))).isEqualTo("locked");
        assertThat(byList.get(List.of("loaded"))).isEqualTo("loaded");
        assertThat(byList.containsKey(key)).isFalse();
    }

    private static long version(LarderCache<String, ?> cache) {
        return cache.getEntry("k").version();
    }
}
