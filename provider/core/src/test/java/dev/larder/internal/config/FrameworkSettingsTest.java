package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrameworkSettingsTest extends Workspace {
    private ManagerSettings framework(String file, Map<String, String> keys) {
        write("larder.conf", "larder { " + file + " }");
        properties.putAll(FrameworkSettings.properties("Spring property", keys, List.of("com.shop")));
        return loadDefault();
    }

    @Test
    void onlyTheFrameworksOwnHeapCachesStoreByReference() {
        ManagerSettings settings = framework(
                "caches.filed.max-entries = 1",
                Map.of(
                        "larder.caches.filed.max-entries", "2",
                        "larder.caches.com.shop.Order", "",
                        "larder.caches.com.shop.Order.lines.store-by-value", "true",
                        "larder.caches.shared.redis.uri", "x"));

        assertThat(cache(settings, "com.shop.Order").isStoreByValue()).isFalse();
        assertThat(settings.resolve("missing", FrameworkSettings.onDemand()).isStoreByValue())
                .isFalse();
        assertThat(cache(settings, "filed").getMaxEntries()).hasValue(2);
        assertThat(List.of(
                        cache(settings, "filed"),
                        cache(settings, "com.shop.Order.lines"),
                        cache(settings, "shared"),
                        settings.resolve("filed", FrameworkSettings.onDemand()),
                        settings.resolve("coded", new MutableConfiguration<>())))
                .allMatch(LarderConfiguration::isStoreByValue);
    }

    @Test
    void cacheOnDemandStoresByReferenceWithNoSettingsAtAll() {
        try (LarderCachingProvider provider = new LarderCachingProvider()) {
            Cache<String, Object> cache =
                    provider.getCacheManager(null, loader).createCache("a", FrameworkSettings.onDemand());
            Object value = new Object();
            cache.put("key", value);

            assertThat(cache.get("key")).isSameAs(value);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"store-by-value = true", "redis.uri = x", "disk { directory = d, max-bytes = 1G }"})
    void defaultsCanMakeACacheOnDemandCopy(String setting) {
        pretendDiskModule();

        assertThat(framework("defaults { " + setting + " }", Map.of())
                        .resolve("a", FrameworkSettings.onDemand())
                        .isStoreByValue())
                .isTrue();
    }

    @Test
    void applicationsPackagesAreAllowedBesideTheStatedOnes() {
        ManagerSettings settings = framework(
                "", Map.of("larder.caches.a.redis.uri", "x", "larder.caches.a.redis.allowed-packages.0", "com.bank"));

        assertThat(cache(settings, "a").getRedis().orElseThrow().allowedPackages())
                .containsExactly("com.bank", "com.shop");
    }

    @ParameterizedTest
    @CsvSource({"larder.shelf, 1", "larder.caches.a.ttl, 1m", "larder.caches.a.max-entries, ''"})
    void everyWrongKeyIsAnError(String key, String value) {
        assertThatThrownBy(() -> framework("", Map.of(key, value))).hasMessageStartingWith("Spring property: " + key);
    }
}
