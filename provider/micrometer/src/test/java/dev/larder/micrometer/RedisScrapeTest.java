package dev.larder.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.larder.LarderCache;
import dev.larder.RedisSettings;
import dev.larder.launcher.RedisProcess;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RedisScrapeTest extends MeterFixture {
    private final MockClock clock = new MockClock();

    @AutoClose
    private final PrometheusMeterRegistry scraped =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), clock);

    @AutoClose
    private RedisProcess redis;

    private LarderCache<Integer, String> cache;

    @BeforeEach
    void bindACacheOnRedis() {
        RedisProcess.reasonToSkip(RedisScrapeTest.class).ifPresent(Assumptions::abort);
        redis = RedisProcess.start();
        cache = cache(
                "orders", counting().setRedis(RedisSettings.of(redis.uri()).withTimeout(Duration.ofSeconds(20))));
        new LarderMeterBinder(manager).bindTo(scraped);
        scraped.scrape();
    }

    @Test
    void eachScrapeScansTheServerOnceAndShowsTheLatestFigures() {
        redis.call("CONFIG", "RESETSTAT");
        for (int scrape = 1; scrape <= 3; scrape++) {
            cache.put(scrape, "value");

            assertThat(scraped.scrape())
                    .contains(
                            "cache_size{cache=\"orders\"} " + scrape + ".0",
                            "cache_puts_total{cache=\"orders\"} " + scrape + ".0");
            assertThat(redis.calls("scan")).isEqualTo(scrape);
        }
    }

    @Test
    void aMeterDoesNotShareASnapshotThatIsASecondOld() {
        assertThat(scraped.get("cache.size").gauge().value()).isZero();
        cache.put(1, "value");

        clock.add(Duration.ofSeconds(1));

        assertThat(scraped.get("cache.puts").functionCounter().count()).isEqualTo(1);
    }

    @Test
    void metersShowAnOutageAndRepeatTheLastSize() {
        cache.put(1, "value");
        assertThat(scraped.scrape()).contains("cache_servers_down{cache=\"orders\"} 0.0");

        redis.kill();

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(scraped.scrape())
                        .contains(
                                "cache_size{cache=\"orders\"} 1.0",
                                "cache_puts_total{cache=\"orders\"} 1.0",
                                "cache_servers_down{cache=\"orders\"} 1.0",
                                "cache_outages_total{cache=\"orders\"} 1.0"));
    }
}
