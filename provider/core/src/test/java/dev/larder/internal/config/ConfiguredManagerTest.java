package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;

/** The settings as an application meets them, through the provider. */
class ConfiguredManagerTest extends Workspace {
    private CacheManager manager(URI uri) {
        return Caching.getCachingProvider().getCacheManager(uri, loader, properties);
    }

    private CacheManager managerOf(String settings) {
        return manager(write("test.conf", "larder {\n" + settings + "\n}"));
    }

    private static Cache<Integer, Object> filled(Cache<Integer, Object> cache, int entries) {
        for (int key = 0; key < entries; key++) {
            cache.put(key, new byte[1000]);
        }
        return cache;
    }

    @Test
    void declaredCachesAreListedAndBoundedFromTheStart() {
        try (CacheManager manager = manager(write("ehcache.xml", sample("ehcache.xml")))) {
            assertThat(manager.getCacheNames()).containsExactlyInAnyOrder("bücher", "com.shop.Country", "plain");
            assertThat(filled(manager.getCache("plain"), 50)).hasSize(7);
            assertThat(manager.getCache("other")).isNull();
            assertThat(filled(manager.createCache("other", new MutableConfiguration<>()), 50))
                    .hasSize(20);
        }
    }

    @Test
    void declaredCacheMayBeCreatedOnceWithoutLookingFirst() {
        try (CacheManager manager = managerOf("caches.a.max-entries = 3")) {
            assertThat(filled(manager.createCache("a", new MutableConfiguration<>()), 9))
                    .hasSize(3);
            assertThatThrownBy(() -> manager.createCache("a", new MutableConfiguration<>()))
                    .isInstanceOf(CacheException.class);
        }
    }

    @Test
    void declaredCacheOutlivesAFailedAttemptToCreateIt() {
        try (CacheManager manager = managerOf("caches.a.max-entries = 3")) {
            var failing = new MutableConfiguration<Integer, Object>().setCacheLoaderFactory(() -> {
                throw new IllegalStateException("no database");
            });

            assertThatThrownBy(() -> manager.createCache("a", failing)).hasMessage("no database");

            assertThat(filled(manager.getCache("a"), 9)).hasSize(3);
        }
    }

    @Test
    void missingCachesAreMadeFromTheDefaultsOnRequest() {
        try (CacheManager manager = managerOf("create-missing-caches = true, defaults.max-entries = 3")) {
            assertThat(filled(manager.getCache("a"), 9)).hasSize(3);
        }
    }

    @Test
    void separateManagersDoNotCloseEachOthersCaches() {
        try (CacheManager first = managerOf("separate-managers = true, caches.a {}")) {
            manager(first.getURI()).close();

            assertThat(filled(first.getCache("a"), 2)).hasSize(2);
        }
    }

    @Test
    void timestampsRegionKeepsEveryEntryPastTheDefaultBoundAndTheBudget() {
        try (CacheManager manager = managerOf("memory-budget = 50kB, defaults.max-entries = 3")) {
            String name = "default-update-timestamps-region";

            assertThat(filled(manager.createCache(name, new MutableConfiguration<>()), 500))
                    .hasSize(500);
        }
    }

    @Test
    void diskTierStaysWithinTheMemoryBudget() {
        properties.setProperty("larder.memory-budget", "100kB");
        String file = "<config><cache alias='a'><resources><disk unit='GB'>9</disk></resources></cache></config>";
        try (CacheManager manager = manager(write("ehcache.xml", file))) {
            assertThat(filled(manager.getCache("a"), 2000)).hasSizeBetween(10, 200);
        }
    }
}
