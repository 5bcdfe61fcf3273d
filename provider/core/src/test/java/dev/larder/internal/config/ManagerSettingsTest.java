package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import java.time.Duration;
import java.util.List;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManagerSettingsTest extends Workspace {
    private static final String DEFAULTS = """
            defaults { max-entries = 100, max-bytes = 1M, expiry.time = 1m, statistics = true, store-by-value = false }
            """;

    @Test
    void withoutSettingsTheCodeDecidesAlone() {
        ManagerSettings settings = loadDefault();
        var code = new LarderConfiguration<String, String>().setMaxEntries(3);

        assertThat(settings.resolve("a", code)).isEqualTo(code).isNotSameAs(code);
        assertThat(cache(settings, "a")).isEqualTo(new MutableConfiguration<>());
        assertThat(settings.declaredCaches()).isEmpty();
        assertThat(settings.memoryBudget()).isEmpty();
        assertThat(settings.createsMissingCaches()).isFalse();
        assertThat(settings.separateManagers()).isFalse();
    }

    @Test
    void defaultsReachACacheThatAFrameworkCreates() {
        var code = new MutableConfiguration<>();
        var resolved = larder(DEFAULTS).resolve("a", code);

        assertThat(resolved.getMaxEntries()).hasValue(100);
        assertThat(expiry(resolved)).isEqualTo(Expiry.absolute(Duration.ofMinutes(1)));
        assertThat(resolved.isStatisticsEnabled()).isTrue();
        assertThat(resolved.isStoreByValue()).isFalse();
        assertThat(code).isEqualTo(new MutableConfiguration<>());
    }

    @Test
    void whatTheCodeChoseWins() {
        var code = new LarderConfiguration<String, Long>()
                .setTypes(String.class, Long.class)
                .setMaxEntries(7)
                .setExpiry(Expiry.never())
                .setManagementEnabled(true);
        var resolved = larder(DEFAULTS + "caches.a { key-type = Integer, max-entries = 9, management = false }")
                .resolve("a", code);

        assertThat(resolved.getKeyType()).isEqualTo(String.class);
        assertThat(resolved.getMaxEntries()).hasValue(7);
        assertThat(expiry(resolved)).isEqualTo(Expiry.never());
        assertThat(resolved.isManagementEnabled()).isTrue();
    }

    @Test
    void defaultsThatNobodySetLoseToTheFile() {
        ManagerSettings settings =
                larder("caches.a { expiry.time = 24h, eviction-policy = adaptive, load-timeout = 5s }");
        var code = new LarderConfiguration<>().setMaxEntries(10);

        assertThat(List.of(code, new LarderConfiguration<>(code), new MutableConfiguration<>(code)))
                .allSatisfy(unset -> {
                    var resolved = settings.resolve("a", unset);
                    assertThat(expiry(resolved)).isEqualTo(Expiry.absolute(Duration.ofHours(24)));
                    assertThat(resolved.getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
                    assertThat(resolved.getLoadTimeout()).isEqualTo(Duration.ofSeconds(5));
                });
        assertThat(expiry(settings.resolve("b", code))).isEqualTo(Expiry.absolute(Duration.ofMinutes(10)));
        assertThat(expiry(settings.resolve("default-update-timestamps-region", code)))
                .isEqualTo(Expiry.never());

        code.setExpiry(Expiry.absolute(Duration.ofMinutes(10)))
                .setEvictionPolicy(EvictionPolicy.LRU)
                .setLoadTimeout(Duration.ofMinutes(1));
        assertThat(settings.resolve("a", code)).isEqualTo(code);
    }

    @Test
    void localCacheFromCodeTakesWhatItLeftAtItsDefault() {
        var code = new LarderConfiguration<>()
                .setRedis(RedisSettings.of("x").withLocalCache(LocalCacheSettings.defaults()));
        var resolved = larder("defaults.local-cache.max-entries = 7").resolve("a", code);

        assertThat(resolved.getRedis().orElseThrow().localCache().maxEntries()).isEqualTo(7);
    }

    @Test
    void resolvingAResolvedConfigurationChangesNothing() {
        ManagerSettings settings = larder(DEFAULTS + "defaults.listeners = [" + Parts.PREFIX + "Everything]");

        assertThat(settings.resolve("a", cache(settings, "a"))).isEqualTo(cache(settings, "a"));
    }

    @Test
    void defaultsForTheHeapPassByACacheOnRedis() {
        ManagerSettings settings = larder(DEFAULTS + """
                defaults.redis.timeout = 9s
                caches.filed.redis.uri = "redis://127.0.0.1"
                """);
        var code =
                new LarderConfiguration<>(new MutableConfiguration<>()).setRedis(RedisSettings.of("redis://127.0.0.1"));

        assertThat(List.of(cache(settings, "filed"), settings.resolve("coded", code)))
                .allSatisfy(shared -> {
                    assertThat(shared.getMaxEntries()).isEmpty();
                    assertThat(shared.getMaxBytes()).isEmpty();
                    assertThat(shared.isStoreByValue()).isTrue();
                    assertThat(expiry(shared)).isEqualTo(Expiry.absolute(Duration.ofMinutes(1)));
                    assertThat(shared.getRedis())
                            .hasValue(RedisSettings.of("redis://127.0.0.1").withTimeout(Duration.ofSeconds(9)));
                });
        assertThat(cache(settings, "local").getRedis()).isEmpty();
    }

    @Test
    void emptyLocalCacheBlockSwitchesItOn() {
        var a = cache(larder("caches.a { redis.uri = x, local-cache {} }"), "a");

        assertThat(a.getRedis().orElseThrow().localCache()).isEqualTo(LocalCacheSettings.defaults());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "default-update-timestamps-region",
                "shop.default-update-timestamps-region",
                "org.hibernate.cache.spi.TimestampsRegion",
                "shop.org.hibernate.cache.spi.UpdateTimestampsCache"
            })
    void timestampsRegionEscapesDefaultsAndTheBudget(String name) {
        ManagerSettings settings = larder(DEFAULTS);
        var region = settings.resolve(name, new MutableConfiguration<>());

        assertThat(settings.isExemptFromBudget(name)).isTrue();
        assertThat(region.getMaxEntries()).isEmpty();
        assertThat(region.getMaxBytes()).isEmpty();
        assertThat(expiry(region)).isEqualTo(new EternalExpiryPolicy());
        assertThat(region.isStatisticsEnabled()).isTrue();
        assertThat(warnings).isEmpty();
    }

    @Test
    void otherRegionsAreNotExempt() {
        assertThat(loadDefault().isExemptFromBudget("default-query-results-region"))
                .isFalse();
        assertThat(loadDefault().isExemptFromBudget("my-default-update-timestamps-region"))
                .isFalse();
    }

    @Test
    void boundWrittenForTheTimestampsRegionIsIgnoredWithOneWarning() {
        String name = "default-update-timestamps-region";

        assertThat(cache(larder("caches." + name + ".max-entries = 5"), name).getMaxEntries())
                .isEmpty();
        assertThat(warnings).singleElement().asString().contains("max-entries", "stale rows");
    }

    @Test
    void timestampsRegionOnRedisKeepsNoLocalCopies() {
        ManagerSettings settings = larder("defaults { redis.uri = x, local-cache {} }");

        assertThat(cache(settings, "default-update-timestamps-region").getRedis())
                .hasValue(RedisSettings.of("x"));
    }

    @Test
    void managerPropertiesOverrideSystemPropertiesWhichOverrideTheFile() {
        setSystemProperty("larder.defaults.max-entries", "200");
        setSystemProperty("larder.defaults.max-bytes", "2M");
        properties.setProperty("larder.defaults.max-bytes", "3M");
        ManagerSettings settings = larder(DEFAULTS + "caches { plain {}, own.max-entries = 5 }");

        assertThat(cache(settings, "plain").getMaxEntries()).hasValue(200);
        assertThat(cache(settings, "plain").getMaxBytes()).hasValue(3 << 20);
        assertThat(cache(settings, "own").getMaxEntries()).hasValue(5);
    }

    @Test
    void propertiesWorkWithoutAFile() {
        properties.put("larder.caches.com.shop.Order.max-entries", 5);
        properties.put("larder.caches.com.shop.Order.key-type", Long.class);
        properties.setProperty("larder.caches.\"a.B$C\".redis.uri", "redis://127.0.0.1");
        properties.setProperty("larder.caches.\"a.B$C\".redis.allowed-packages", "com.shop, com.bank");
        properties.setProperty("larder.separate-managers", "TRUE");
        ManagerSettings settings = loadDefault();

        assertThat(settings.declaredCaches()).containsExactlyInAnyOrder("com.shop.Order", "a.B$C");
        assertThat(cache(settings, "com.shop.Order").getMaxEntries()).hasValue(5);
        assertThat(cache(settings, "com.shop.Order").getKeyType()).isEqualTo(Long.class);
        assertThat(cache(settings, "a.B$C").getRedis().orElseThrow().allowedPackages())
                .containsExactly("com.shop", "com.bank");
        assertThat(settings.separateManagers()).isTrue();
    }

    @Test
    void propertiesOfOthersArePassedOver() {
        properties.put("hibernate.show_sql", true);
        properties.put(42, new Object());
        properties.setProperty("larder.shelf", "hunter2");

        assertThat(cache(loadDefault(), "a")).isEqualTo(new MutableConfiguration<>());
        assertThat(warnings).singleElement().asString().contains("larder.shelf").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({"larder.defaults.max-entires, max-entries", "larder.default.max-entries, defaults"})
    void misspeltPropertyIsAnError(String name, String nearest) {
        properties.setProperty(name, "5");

        assertThatThrownBy(this::loadDefault)
                .hasMessageContainingAll("Manager property: larder.default", "nearest valid key is " + nearest);
    }

    @Test
    void propertiesOverrideAPeersFile() {
        properties.setProperty("larder.caches.plain.max-entries", "70");
        properties.setProperty("larder.defaults.expiry.time", "1s");
        ManagerSettings settings = load("ehcache.xml", sample("ehcache.xml"));

        assertThat(cache(settings, "plain").getMaxEntries()).hasValue(70);
        assertThat(cache(settings, "plain").isStoreByValue()).isFalse();
        assertThat(expiry(cache(settings, "other"))).isEqualTo(Expiry.absolute(Duration.ofSeconds(1)));
        assertThat(expiry(cache(settings, "com.shop.Country"))).isEqualTo(Expiry.never());
    }
}
