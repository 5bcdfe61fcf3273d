package dev.larder.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

class ActuatorTest {
    static final String[] AUTO_CONFIGURATIONS = {
        "Metrics",
        "CompositeMeterRegistry",
        "SimpleMetricsExport",
        "CacheMetrics",
        "CachesEndpoint",
        "HealthEndpoint",
        "HealthContributor"
    };

    static ApplicationContextRunner runner() {
        boolean isBoot4 = SpringBootVersion.getVersion().startsWith("4");
        return Contexts.with(Stream.concat(
                                Stream.of(AUTO_CONFIGURATIONS),
                                isBoot4 ? Stream.of("HealthContributorRegistry") : Stream.empty())
                        .toArray(String[]::new))
                .withPropertyValues(
                        "management.endpoints.web.exposure.include=*", "management.health.diskspace.enabled=false");
    }

    /** Larder's part of the health endpoint's answer, as its status and details. */
    static String health(ApplicationContext context) {
        Object health = ReflectionTestUtils.invokeMethod(
                context.getBean("healthEndpoint"), "healthForPath", (Object) new String[] {"larder"});
        return health == null
                ? "none"
                : ReflectionTestUtils.invokeGetterMethod(health, "status") + " "
                        + ReflectionTestUtils.invokeGetterMethod(health, "details");
    }

    @Test
    void metersTheCachesEndpointAndHealthNeedNoBean() {
        runner().withPropertyValues("larder.caches.declared.max-entries=5").run(context -> {
            Calls calls = context.getBean(Calls.class);
            calls.plain("key", () -> "value");
            calls.sync("key", Calls.cached());

            MeterRegistry registry = context.getBean(MeterRegistry.class);
            var gets = registry.get("cache.gets")
                    .tags("cache", "things", "cache.manager", "cacheManager", "result", "hit");
            assertThat(gets.functionCounters())
                    .singleElement()
                    .extracting(hits -> hits.count())
                    .isEqualTo(1.0);
            assertThat(registry.get("cache.size")
                            .tag("name", "declared")
                            .gauge()
                            .value())
                    .isZero();
            assertThat(health(context)).isEqualTo("UP {}");

            Object endpoint = context.getBean("cachesEndpoint");
            assertThat(ReflectionTestUtils.<Object>invokeMethod(endpoint, "cache", "declared", "cacheManager"))
                    .isNotNull();
            assertThat(ReflectionTestUtils.<Boolean>invokeMethod(endpoint, "clearCache", "things", "cacheManager"))
                    .isTrue();
            assertThat(calls.plain("key", () -> "new")).isEqualTo("new");
        });
    }

    @Test
    void statisticsAndHealthCanBeSwitchedOff() {
        runner().withPropertyValues(
                        "spring.cache.jcache.config=classpath:shop.conf", "management.health.larder.enabled=false")
                .run(context -> {
                    assertThat(Contexts.settings(context, "things").isStatisticsEnabled())
                            .isFalse();
                    assertThat(health(context)).isEqualTo("none");
                });
    }

    @Test
    void withoutARegistryNothingIsCounted() {
        Contexts.with()
                .run(context -> assertThat(Contexts.settings(context, "things").isStatisticsEnabled())
                        .isFalse());
    }
}
