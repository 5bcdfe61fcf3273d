package dev.larder.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.JCacheMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Micrometer's own binder for JCache, which reads the standard MBean, alone and beside Larder's. */
class JCacheMetricsTest extends MeterFixture {
    @Test
    void itWorksWithoutLardersBinder() {
        use(JCacheMetrics.monitor(registry, cache("orders")));

        assertStandardMetersCountedTheUse();
    }

    @Test
    void itSeesStatisticsThatWereEnabledAfterCreation() {
        LarderCache<Integer, String> cache =
                cache("orders", counting().setMaxEntries(3).setStatisticsEnabled(false));
        manager.enableStatistics("orders", true);

        use(JCacheMetrics.monitor(registry, cache));

        assertStandardMetersCountedTheUse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothBindersShareARegistryInEitherOrder(boolean larderFirst) {
        LarderCache<Integer, String> cache = cache("orders");
        bindBoth(new LarderMeterBinder(manager), new JCacheMetrics<>(cache, Tags.empty()), larderFirst);

        assertOneSetOfMeters(cache);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothShareItUnderSpringBootsConventions(boolean larderFirst) {
        LarderCache<Integer, String> cache = cache("orders");
        Tags bootTags = Tags.of("cache.manager", "cacheManager", "name", "orders");
        bindBoth(LarderMeterBinder.forSpringBoot(manager), new JCacheMetrics<>(cache, bootTags, false), larderFirst);

        assertOneSetOfMeters(cache);
    }

    @Test
    void metersWithOtherTagsAreLeftAlone() {
        MeterRegistry lenient = new SimpleMeterRegistry();
        JCacheMetrics.monitor(lenient, cache("orders"), "team", "sales");
        List<Meter> micrometers = lenient.getMeters();

        try (LarderMeterBinder binder = new LarderMeterBinder(manager)) {
            binder.bindTo(lenient);
            assertThat(lenient.getMeters()).hasSizeGreaterThan(micrometers.size());
        }

        assertThat(lenient.getMeters()).containsExactlyInAnyOrderElementsOf(micrometers);
    }

    private void bindBoth(LarderMeterBinder larders, JCacheMetrics<?, ?, ?> micrometers, boolean larderFirst) {
        registry.config().commonTags("application", "shop");
        (larderFirst ? larders : micrometers).bindTo(registry);
        (larderFirst ? micrometers : larders).bindTo(registry);
    }

    private void assertOneSetOfMeters(LarderCache<Integer, String> cache) {
        use(cache);
        assertStandardMetersCountedTheUse();
        assertThat(registry.get("cache.puts").meters()).hasSize(1);
        assertThat(value("cache.size")).isEqualTo(2);

        cache("later");
        assertThat(registry.scrape().lines().filter(line -> line.startsWith("cache_removals")))
                .hasSize(2);

        manager.close();
        assertThat(registry.getMeters()).isEmpty();
    }
}
