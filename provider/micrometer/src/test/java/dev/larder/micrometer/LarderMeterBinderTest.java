package dev.larder.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.larder.CacheMetrics;
import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LarderMeterBinderTest extends MeterFixture {
    private final LarderMeterBinder binder = new LarderMeterBinder(manager);

    @Test
    void aCacheThatExistsGetsTheStandardMeters() {
        LarderCache<Integer, String> cache = cache("orders");
        binder.bindTo(registry);

        use(cache);

        assertStandardMetersCountedTheUse();
        assertThat(value("cache.size", "cache", "orders")).isEqualTo(2);
        assertThat(registry.scrape()).contains("cache_gets_total{cache=\"orders\",result=\"hit\"} 3.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "a.B.find(int,java.lang.String[])", "a:b=c*", "varer på lager"})
    void aCacheCreatedLaterGetsThemWhateverItsName(String name) {
        binder.bindTo(registry);

        use(cache(name));

        assertStandardMetersCountedTheUse();
        assertThat(registry.scrape()).contains("cache_size{cache=\"" + name + "\"} 2.0");
    }

    @Test
    void bytesAreTheWeighers() {
        binder.bindTo(registry);

        use(cache("orders", counting().setMaxBytes(300).setWeigher((key, value) -> 100)));

        assertThat(value("cache.memory")).isEqualTo(200);
        assertThat(value("cache.eviction.weight")).isEqualTo(500);
        assertThat(registry.scrape()).contains("cache_memory_bytes{");
    }

    @Test
    void itemsAndQueriesAreCountedApart() {
        AtomicLong nanos = new AtomicLong();
        LarderCache<Integer, String> cache = cache("orders", counting().setTicker(nanos::get));
        binder.bindTo(registry);
        var view = cache.with(RequestOptions.defaults().withMaxStaleness(Duration.ofSeconds(30)));
        Runnable readItem = () -> view.get(1, key -> "loaded");
        Runnable readPage =
                () -> view.page(Query.of(String.class, "all"), null, (query, from) -> new Page<>(List.of(), null));

        List.of(readItem, readItem, readItem, readPage, readPage).forEach(Runnable::run);
        nanos.addAndGet(Duration.ofMinutes(1).toNanos());
        List.of(readItem, readPage).forEach(Runnable::run);
        nanos.addAndGet(Duration.ofMinutes(1).toNanos());
        readPage.run();
        cache.with(RequestOptions.defaults().withBypass(true)).get(1, key -> "bypassed");

        assertThat(value("cache.requests")).isEqualTo(9);
        assertThat(value("cache.query.gets", "result", "hit")).isEqualTo(1);
        assertThat(value("cache.query.gets", "result", "miss")).isEqualTo(3);
        assertThat(value("cache.hit.ratio", "kind", "item")).isEqualTo(0.5);
        assertThat(value("cache.hit.ratio", "kind", "query")).isEqualTo(0.25);
        assertThat(value("cache.stale", "kind", "item")).isEqualTo(1);
        assertThat(value("cache.stale", "kind", "query")).isEqualTo(2);
    }

    @Test
    void expiryIsNoEviction() {
        AtomicLong nanos = new AtomicLong();
        LarderCache<Integer, String> cache = cache("orders", counting().setTicker(nanos::get));
        binder.bindTo(registry);
        cache.put(1, "value");

        nanos.addAndGet(Duration.ofHours(1).toNanos());
        cache.get(1);

        // The background may have found the entry first.
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(value("cache.expirations")).isEqualTo(1));
        assertThat(value("cache.evictions")).isZero();
    }

    @Test
    void timeSavedAndSizingAdviceAreThoseOfTheSnapshot() {
        AtomicLong nanos = new AtomicLong();
        LarderCache<Integer, String> cache =
                cache("orders", counting().setMaxEntries(500).setTicker(nanos::get));
        binder.bindTo(registry);
        assertThat(value("cache.sizing.verdict", "verdict", "not_enough_data")).isEqualTo(1);
        assertThat(value("cache.sizing.hit.ratio", "capacity", "2")).isNaN();

        var view = cache.with(RequestOptions.defaults());
        new Random(1).ints(100_000, 0, 1_500).forEach(key -> view.get(key, unused -> "at " + nanos.addAndGet(1_000)));

        CacheMetrics metrics = cache.metrics();
        assertThat(value("cache.load.saved"))
                .isPositive()
                .isCloseTo(metrics.loadTimeSaved().toNanos() / 1e9, within(1e-9));
        for (String multiple : List.of("0.25", "0.5", "1", "2", "4")) {
            assertThat(metrics.sizingAdvice().hitRateAt(Double.parseDouble(multiple)))
                    .hasValue(value("cache.sizing.hit.ratio", "capacity", multiple));
        }
        assertThat(registry.get("cache.sizing.verdict").gauges())
                .filteredOn(gauge -> gauge.value() == 1)
                .extracting(gauge -> gauge.getId().getTag("verdict"))
                .containsExactly("too_small");
    }

    @Test
    void aClosedCacheLosesItsMetersAndItsSuccessorStartsFromZero() {
        binder.bindTo(registry);
        use(cache("orders"));

        manager.destroyCache("orders");
        assertThat(registry.getMeters()).isEmpty();

        use(cache("orders"));
        assertStandardMetersCountedTheUse();
        manager.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void aSuccessorKeepsItsMetersWhenItsPredecessorsEndIsReportedLate() {
        cache("orders");
        manager.unwrap(LarderCacheManager.class).addObserver(new CacheObserver() {
            @Override
            public void opened(LarderCache<?, ?> cache) {}

            @Override
            public void closed(LarderCache<?, ?> cache) {
                if (!manager.isClosed()) {
                    use(cache("orders"));
                }
            }
        });
        binder.bindTo(registry);

        manager.destroyCache("orders");

        assertStandardMetersCountedTheUse();
    }

    @Test
    void aScrapeThatRacesWithCloseSeesTheLastFigures() {
        binder.bindTo(registry);
        use(cache("orders"));
        FunctionCounter puts = registry.get("cache.puts").functionCounter();
        assertThat(puts.count()).isEqualTo(8);

        manager.close();

        assertThat(puts.count()).isEqualTo(8);
    }

    @Test
    void aClosedBinderLeavesNothingAndFollowsNothing() {
        MeterRegistry second = new SimpleMeterRegistry();
        LarderCache<Integer, String> cache = cache("orders");
        binder.bindTo(registry);
        binder.bindTo(registry);
        binder.bindTo(second);
        assertThat(second.getMeters()).isNotEmpty().hasSameSizeAs(registry.getMeters());

        binder.close();
        cache("later");

        assertThat(registry.getMeters()).isEmpty();
        assertThat(second.getMeters()).isEmpty();
        assertThat(cache.isClosed()).isFalse();
    }

    @Test
    void theBinderMayCloseAfterItsManager() {
        cache("orders");
        binder.bindTo(registry);

        manager.close();
        binder.close();

        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void metersOutliveAllReferencesToTheBinder() {
        LarderCache<Integer, String> cache = cache("orders");
        new LarderMeterBinder(manager).bindTo(registry);

        System.gc();
        use(cache);

        assertStandardMetersCountedTheUse();
    }

    @Test
    void tagsKeepTwoManagersApart() {
        try (CacheManager other = Caching.getCachingProvider().getCacheManager(URI.create("other"), null)) {
            new LarderMeterBinder(manager, Tags.of("manager", "first")).bindTo(registry);
            new LarderMeterBinder(other, Tags.of("manager", "second")).bindTo(registry);

            use(cache("orders"));
            other.createCache("orders", counting()).put(1, "value");

            assertThat(value("cache.puts", "manager", "first")).isEqualTo(8);
            assertThat(value("cache.puts", "manager", "second")).isEqualTo(1);
        }
    }

    @Test
    void metersThatAFilterRenamesAreRemovedToo() {
        registry.config().meterFilter(MeterFilter.renameTag("cache", "cache", "region"));
        binder.bindTo(registry);
        cache("orders");
        assertThat(registry.get("cache.size").tag("region", "orders").meter()).isInstanceOf(Gauge.class);

        manager.destroyCache("orders");

        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void aNullArgumentIsNamed() {
        assertThatNullPointerException()
                .isThrownBy(() -> new LarderMeterBinder(null))
                .withMessage("manager");
        assertThatNullPointerException()
                .isThrownBy(() -> new LarderMeterBinder(manager, null))
                .withMessage("tags");
        assertThatNullPointerException().isThrownBy(() -> binder.bindTo(null)).withMessage("registry");
    }

    @Test
    void theManualsBindingWorks() {
        // snippet: bind
        LarderMeterBinder binder = new LarderMeterBinder(manager, Tags.of("application", "shop"));
        binder.bindTo(registry);
        // end snippet

        use(cache("orders"));

        assertThat(value("cache.size", "application", "shop")).isEqualTo(2);
    }
}
