package dev.larder.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.AfterEach;

/** A manager, and the strictest of registries: one that throws when two meters of one name differ in their tag keys. */
abstract class MeterFixture {
    final CacheManager manager = Caching.getCachingProvider().getCacheManager();
    final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT).throwExceptionOnRegistrationFailure();

    @AfterEach
    void closeManagerAndRegistry() {
        manager.close();
        registry.close();
    }

    static LarderConfiguration<Integer, String> counting() {
        return new LarderConfiguration<Integer, String>().setStatisticsEnabled(true);
    }

    LarderCache<Integer, String> cache(String name) {
        return cache(name, counting().setMaxEntries(3));
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    LarderCache<Integer, String> cache(String name, LarderConfiguration<Integer, String> configuration) {
        return manager.createCache(name, configuration).unwrap(LarderCache.class);
    }

    double value(String meter, String... tags) {
        return registry.get(meter)
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    /** Gives each standard meter of a cache of three entries a different value. */
    static void use(LarderCache<Integer, String> cache) {
        for (int key = 1; key <= 8; key++) {
            cache.put(key, "value");
        }
        for (int key : new int[] {1, 2, 3, 4, 6, 7, 8}) {
            cache.get(key);
        }
        cache.remove(8);
    }

    void assertStandardMetersCountedTheUse() {
        assertThat(value("cache.gets", "result", "hit")).isEqualTo(3);
        assertThat(value("cache.gets", "result", "miss")).isEqualTo(4);
        assertThat(value("cache.puts")).isEqualTo(8);
        assertThat(value("cache.evictions")).isEqualTo(5);
        assertThat(value("cache.removals")).isEqualTo(1);
    }
}
