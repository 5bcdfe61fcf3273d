package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import dev.larder.CacheMetrics;
import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.LarderConfiguration;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.SizingAdvice;
import dev.larder.SizingAdvice.Verdict;
import dev.larder.testing.Race;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MetricsTest extends FeatureFixture {
    private static final String METRICS_BEAN = "dev.larder:type=CacheMetrics";

    @Test
    void hitRatesCountOnlyReadsThatMayUseTheCacheAndRequestsCountAll() {
        var cache = cacheOverSource();
        source.with("k", "v");
        CacheView<String, String> view = cache.with(defaults());
        cache.get("k");
        cache.get("k", ofMinutes(1));
        cache.getEntry("k");
        cache.putIfAbsent("k", "not a read");
        view.getAll(Set.of("k"));
        view.page(NAMES, null, rows);
        view.page(NAMES, null, rows);
        cache.with(defaults().withBypass(true)).getAll(Set.of("k", "other"));
        cache.with(defaults().withConsistency(Consistency.STRONG)).get("k");
        cache.with(defaults().withConsistency(Consistency.STRONG)).page(NAMES, null, rows);

        CacheMetrics metrics = cache.metrics();

        assertThat(metrics.requests()).isEqualTo(10);
        assertThat(List.of(metrics.itemHits(), metrics.itemMisses())).containsExactly(3L, 1L);
        assertThat(List.of(metrics.queryHits(), metrics.queryMisses())).containsExactly(1L, 1L);
        assertThat(metrics.itemHitRate()).isEqualTo(0.75);
        assertThat(metrics.queryHitRate()).isEqualTo(0.5);
        assertThat(metrics.entries()).isEqualTo(2);
        assertThat(metrics.puts()).isZero();
    }

    @Test
    void evictionsCountLruAloneAndStalenessAndExpiryHaveCountsOfTheirOwn() {
        var cache = caches.create(plain().setMaxEntries(3).setWeigher((key, value) -> value.length()));
        cache.put("evicted", "1234567");
        cache.put("stale", "v");
        cache.put("expired", "v", ofSeconds(1));
        cache.with(defaults()).page(NAMES, null, rows);
        advance(ofMinutes(5));

        cache.get("expired", ofSeconds(1));
        cache.get("stale", ofSeconds(1));
        cache.get("absent", ofSeconds(1));
        cache.with(defaults()).page(NAMES, null, rows);

        eventually().until(() -> cache.metrics().expiredEntries() == 1);
        CacheMetrics metrics = cache.metrics();
        assertThat(metrics.evictedEntries()).isEqualTo(1);
        assertThat(metrics.evictedBytes()).isEqualTo(7);
        assertThat(metrics.staleItems()).isEqualTo(1);
        assertThat(metrics.staleQueries()).isEqualTo(1);
        assertThat(metrics.itemMisses()).isEqualTo(3);
        assertThat(metrics.removals()).isZero();
    }

    @Test
    void bytesFollowTheWeigherOrElseAnEstimate() {
        var weighed = caches.create(plain().setWeigher((key, value) -> value.length()));
        var estimated = cacheOfAtMost(10);
        for (var cache : List.of(weighed, estimated)) {
            cache.put("k", "x".repeat(5000));
            cache.put("k", "x".repeat(1000));
            cache.put("removed", "x".repeat(5000));
            cache.remove("removed");
        }

        assertThat(weighed.metrics().bytes()).isEqualTo(1000);
        assertThat(estimated.metrics().bytes()).isBetween(1000L, 2500L);
    }

    @Test
    void loadTimeSavedIsHitsTimesTheMeanLoadForItemsAndPagesEach() {
        var cache = cacheOverSource();
        source.with("k", "v").onLoad(key -> eventually().pollDelay(ofMillis(10)).until(() -> true));
        QuerySource<String> slow = (query, continuation) -> new Page<>(List.of(source.load("k")), null);
        long start = System.nanoTime();
        for (int read = 0; read < 4; read++) {
            cache.get("k");
            cache.with(defaults()).page(NAMES, null, slow);
        }
        Duration bothLoadsAtMost = ofNanos(System.nanoTime() - start);

        assertThat(cache.metrics().loadTimeSaved()).isBetween(ofMillis(3 * 20), bothLoadsAtMost.multipliedBy(3));
    }

    @Test
    void metricsAreASnapshot() {
        var cache = cache();
        CacheMetrics before = cache.metrics();

        cache.put("k", "v");
        cache.get("k");

        assertThat(List.of(before.entries(), before.requests(), before.puts())).containsOnly(0L);
        assertThat(List.of(before.itemHitRate(), before.queryHitRate())).containsOnly(0.0);
        assertThat(before.loadTimeSaved()).isZero();
    }

    @Test
    void countersNeedStatisticsButEntriesAndBytesDoNot() {
        var cache = caches.create(plain().setStatisticsEnabled(false));
        readUniformly(cache, 10, 5000);

        CacheMetrics metrics = cache.metrics();

        assertThat(metrics.entries()).isEqualTo(10);
        assertThat(metrics.bytes()).isPositive();
        assertThat(metrics.requests()).isZero();
        assertThat(metrics.sizingAdvice().verdict()).isEqualTo(Verdict.NOT_ENOUGH_DATA);
    }

    @Test
    void clearingTheStatisticsClearsCountersAndAdvice() throws JMException {
        var cache = cacheOfAtMost(5);
        readUniformly(cache, 10, 5000);

        statisticsOf(cache).clear();

        assertThat(cache.metrics().requests()).isZero();
        assertThat(cache.metrics().evictedEntries()).isZero();
        assertThat(cache.metrics().sizingAdvice().verdict()).isEqualTo(Verdict.NOT_ENOUGH_DATA);
    }

    static Stream<Named<Consumer<LarderConfiguration<String, String>>>> boundsOf500Entries() {
        return Stream.of(
                named("entries", configuration -> configuration.setMaxEntries(500)),
                named(
                        "bytes",
                        configuration -> configuration.setMaxBytes(50_000).setWeigher((key, value) -> 100)));
    }

    @ParameterizedTest
    @MethodSource("boundsOf500Entries")
    void advicePredictsOtherCapacitiesUnderEitherBound(Consumer<LarderConfiguration<String, String>> bound) {
        LarderConfiguration<String, String> configuration = caches.configuration();
        bound.accept(configuration.setStatisticsEnabled(true));
        var cache = caches.create(configuration);

        readUniformly(cache, 2500, 100_000);

        SizingAdvice advice = cache.metrics().sizingAdvice();
        assertThat(advice.verdict()).isEqualTo(Verdict.TOO_SMALL);
        for (double times : new double[] {0.25, 0.5, 1, 2, 4}) {
            assertThat(advice.hitRateAt(times).orElseThrow()).isCloseTo(0.2 * times, within(0.02));
        }
    }

    @Test
    void adviceCoversPages() {
        var cache = cacheOfAtMost(100);
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            cache.with(defaults()).page(Query.of(String.class, "q", random.nextInt(400)), null, rows);
        }

        assertThat(cache.metrics().sizingAdvice().hitRateAt(2).orElseThrow()).isCloseTo(0.5, within(0.02));
    }

    @Test
    void countersAreExactUnderThreads() {
        var cache = cache();
        CacheView<String, String> view = cache.with(defaults());

        Race.run(4, thread -> {
            for (int i = 0; i < 5000; i++) {
                view.get("key-" + i, key -> "v");
                view.page(NAMES, null, rows);
            }
        });

        CacheMetrics metrics = cache.metrics();
        assertThat(metrics.itemHits() + metrics.itemMisses()).isEqualTo(20_000);
        assertThat(metrics.queryHits() + metrics.queryMisses()).isEqualTo(20_000);
        assertThat(metrics.requests()).isEqualTo(40_000);
    }

    @Test
    void beanShowsLiveMetricsInTypesThatAnyConsoleKnows() throws JMException {
        var cache = cacheOfAtMost(100);
        ObjectName name = beansOf(cache, METRICS_BEAN).get(0);
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();

        readUniformly(cache, 10, 5000);

        assertThat(server.getAttribute(name, "Entries")).isEqualTo(10L);
        assertThat(server.getAttribute(name, "ItemHitRate")).isEqualTo(0.998);
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
            assertThat(server.getAttribute(name, attribute.getName())).isInstanceOfAny(Number.class, String.class);
        }
    }

    @Test
    void beanIsRegisteredWhileStatisticsAreOn() throws JMException {
        var cache = caches.create(plain().setStatisticsEnabled(false));
        assertThat(beansOf(cache, METRICS_BEAN)).isEmpty();

        caches.manager().enableStatistics(cache.getName(), true);
        assertThat(beansOf(cache, METRICS_BEAN)).hasSize(1);

        caches.manager().enableStatistics(cache.getName(), false);
        assertThat(beansOf(cache, METRICS_BEAN)).isEmpty();

        caches.manager().enableStatistics(cache.getName(), true);
        cache.close();
        assertThat(beansOf(cache, METRICS_BEAN)).isEmpty();
    }

    private static void readUniformly(Cache<String, String> cache, int keys, int reads) {
        new Random(1).ints(reads, 0, keys).mapToObj(key -> "key-" + key).forEach(key -> {
            if (cache.get(key) == null) {
                cache.put(key, "v");
            }
        });
    }
}
