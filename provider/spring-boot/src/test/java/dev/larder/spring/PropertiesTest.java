package dev.larder.spring;

import static dev.larder.spring.Contexts.assertStartFails;
import static dev.larder.spring.Contexts.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.internal.config.FrameworkSettings;
import dev.larder.spring.internal.settings.EnvironmentKeys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class PropertiesTest {
    private final ApplicationContextRunner runner = Contexts.with();
    private final ApplicationContextRunner withYaml = runner.withInitializer(
                    new ConfigDataApplicationContextInitializer())
            .withPropertyValues("spring.config.name=shop");

    private static ApplicationContextRunner withVariables(
            ApplicationContextRunner runner, Map<String, Object> variables) {
        return runner.withInitializer(context -> context.getEnvironment()
                .getPropertySources()
                .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)));
    }

    @Test
    void yamlTakesRelaxedKeysPlaceholdersAndDottedNames() {
        withYaml.run(context -> {
            assertThat(context.getBean(CacheManager.class).getCacheNames())
                    .containsExactly("booksByIsbn", "com.shop.Order$Line", "com.shop.redis");
            assertThat(settings(context, "booksByIsbn").getMaxEntries()).hasValue(100);
            assertThat(expiry(context, "booksByIsbn"))
                    .isEqualTo(Expiry.sliding(Duration.ofMinutes(5)).atMost(Duration.ofHours(1)));
            assertThat(settings(context, "com.shop.Order$Line").getMaxBytes()).hasValue(1 << 20);
            assertThat(settings(context, "com.shop.redis").getMaxEntries()).hasValue(7);
        });
    }

    @Test
    void aProfileAndTheEnvironmentOverrideKeyByKey() {
        withVariables(
                        withYaml,
                        Map.of(
                                "LARDER_CACHES_BOOKSBYISBN_EXPIRY_TIME", "7m",
                                "LARDER_CACHES_COM_SHOP_REDIS_MAX_ENTRIES", "8",
                                "LARDER_DEFAULTS_MAXENTRIES", "200",
                                "LARDER_PORT", "of a Kubernetes service"))
                .withPropertyValues("spring.profiles.active=large")
                .withSystemProperties("larder.defaults.evictionPolicy=adaptive")
                .run(context -> {
                    assertThat(context.getBean(CacheManager.class).getCacheNames())
                            .hasSize(3);
                    assertThat(settings(context, "booksByIsbn").getMaxEntries()).hasValue(9000);
                    assertThat(expiry(context, "booksByIsbn").time()).isEqualTo(Duration.ofMinutes(7));
                    assertThat(settings(context, "com.shop.redis").getMaxEntries())
                            .hasValue(8);
                    assertThat(settings(context, "other").getMaxEntries()).hasValue(200);
                    assertThat(settings(context, "other").getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
                });
    }

    @Test
    void aStrongerSourceReplacesAListAndSwitchesABlock() {
        StandardEnvironment environment = new StandardEnvironment();
        environment
                .getPropertySources()
                .addLast(new MapPropertySource(
                        "strong",
                        Map.of(
                                "larder.defaults.redis.allowedPackages[0]",
                                "c",
                                "larder.caches.a.redis",
                                false,
                                "larder.caches.b.localCache.timeout",
                                "1s",
                                "larder.caches.c.local-cache",
                                true)));
        environment
                .getPropertySources()
                .addLast(new MapPropertySource(
                        "weak",
                        Map.of(
                                "larder.defaults.redis.allowed-packages[0]", "a",
                                "larder.defaults.redis.allowed-packages[1]", "b",
                                "larder.defaults.listeners[0].oldValueRequired", true,
                                "larder.caches.a.redis.uri", "${undefined}",
                                "larder.caches.b.local-cache", false,
                                "larder.caches[c].local-cache.timeout", "2s")));

        assertThat(EnvironmentKeys.of(environment, List.of()))
                .isEqualTo(Map.of(
                        "larder.defaults.redis.allowed-packages.0", "c",
                        "larder.defaults.listeners.0.old-value-required", "true",
                        "larder.caches.a.redis", "null",
                        "larder.caches.b.local-cache.timeout", "1s",
                        "larder.caches.c.local-cache", "",
                        "larder.caches.c.local-cache.timeout", "2s"));
    }

    @ParameterizedTest
    @CsvSource({
        "larder.caches.books.max-entires=5, max-entries",
        "larder.caches.books.expiry.tme=5m, time",
        "larder.caches.books.expirey.time=5m, expiry",
        "larder.caches.books.ttl=5m, expiry.time",
        "larder.cache.books.max-entries=5, caches",
        "larder.defaults.expiry.time=600, unit",
        "larder.caches.books.redis=, false",
        "spring.cache.jcache.config=classpath:absent.conf, absent.conf",
        "spring.cache.caffeine.spec=weakKeys, 'spring.cache.caffeine.spec: weakKeys has no equivalent'",
        "spring.cache.caffeine.spec=softValues, Remove it",
        "spring.cache.caffeine.spec=maximumWeight=5, max-bytes",
        "spring.cache.caffeine.spec=maximumSise=5, maximumSize",
        "spring.cache.caffeine.spec=expireAfterWrite=60, unit",
    })
    void aWrongPropertyStopsTheStart(String property, String hint) {
        runner.withPropertyValues(property).run(context -> assertStartFails(context, hint));
    }

    @Test
    void aMisspeltVariableStopsTheStart() {
        withVariables(runner, Map.of("LARDER_DEFAULTS_MAXENTRYS", "5"))
                .run(context -> assertStartFails(context, "max-entries"));
    }

    @Test
    void propertiesLieOverTheFileWhoseCachesStayByValue() {
        runner.withPropertyValues(
                        "spring.cache.jcache.config=classpath:shop.conf",
                        "spring.cache.cache-names=named, filed",
                        "larder.caches.filed.max-entries=30",
                        "larder.caches.declared.max-entries=40")
                .run(context -> {
                    assertThat(context.getBean(CacheManager.class).getCacheNames())
                            .containsExactly("declared", "filed", "named");
                    context.getBean(javax.cache.CacheManager.class).createCache("coded", new MutableConfiguration<>());

                    assertThat(settings(context, "filed").getMaxEntries()).hasValue(30);
                    assertThat(expiry(context, "filed").time()).isEqualTo(Duration.ofMinutes(1));
                    assertThat(settings(context, "named").getMaxEntries()).hasValue(10);
                    assertThat(List.of("filed", "coded", "named", "declared", "missing"))
                            .filteredOn(name -> settings(context, name).isStoreByValue())
                            .containsExactly("filed", "coded");
                });
    }

    @Test
    void aCaffeineSpecBoundsAndExpires() {
        runner.withPropertyValues(
                        Contexts.Clock.PROPERTY,
                        "spring.cache.caffeine.spec=initialCapacity=5, maximumSize = 1_000,expireAfterWrite=60s,recordStats")
                .run(context -> {
                    Calls calls = context.getBean(Calls.class);
                    calls.plain("key", () -> "old");
                    Contexts.Clock.advance(Duration.ofSeconds(59));
                    assertThat(calls.plain("key", () -> "new")).isEqualTo("old");
                    Contexts.Clock.advance(Duration.ofSeconds(2));
                    assertThat(calls.plain("key", () -> "new")).isEqualTo("new");

                    assertThat(settings(context, "things").getMaxEntries()).hasValue(1000);
                    assertThat(settings(context, "things").getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
                    assertThat(settings(context, "things").isStatisticsEnabled())
                            .isTrue();
                });
    }

    @Test
    void aCaffeineSpecLiesUnderLardersKeys() {
        runner.withPropertyValues(
                        "spring.cache.caffeine.spec=maximumSize=5,expireAfterAccess=PT5M,expireAfterWrite=1h,refreshAfterWrite=1m",
                        "larder.defaults.max-entries=6")
                .run(context -> {
                    assertThat(settings(context, "things").getMaxEntries()).hasValue(6);
                    assertThat(settings(context, "things").getRefreshAfter()).hasValue(Duration.ofMinutes(1));
                    assertThat(expiry(context, "things"))
                            .isEqualTo(Expiry.sliding(Duration.ofMinutes(5)).atMost(Duration.ofHours(1)));
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"maximumSize=0", "expireAfterWrite=0s"})
    void aCaffeineSpecOfZeroKeepsNothing(String spec) {
        runner.withPropertyValues("spring.cache.caffeine.spec=" + spec).run(context -> {
            context.getBean(Calls.class).plain("key", () -> "old");
            assertThat(context.getBean(Calls.class).sync("key", () -> "new")).isEqualTo("new");
        });
    }

    @Test
    void idesAreToldOfEveryKeyOfACache() throws IOException {
        String metadata = "";
        for (var file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            try (InputStream in = file.openStream()) {
                metadata += new String(in.readAllBytes(), StandardCharsets.UTF_8);
            }
        }

        assertThat(Pattern.compile("\"name\": \"larder\\.defaults\\.([^\"]+)\"")
                        .matcher(metadata)
                        .results()
                        .map(key -> key.group(1)))
                .containsExactlyInAnyOrderElementsOf(FrameworkSettings.cacheKeys());
        assertThat(metadata).contains("\"larder.caches\"", "\"larder.memory-budget\"");
    }

    private static Expiry expiry(ApplicationContext context, String cache) {
        return (Expiry) settings(context, cache).getExpiryPolicyFactory().create();
    }
}
