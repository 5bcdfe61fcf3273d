package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer;
import org.springframework.context.annotation.Bean;

/** The manual's code from before and after a migration, which has to behave alike. */
class MigrationTest {
    @AutoClose
    private final CacheManager manager = new LarderCachingProvider().getCacheManager();

    private final Warehouse warehouse = new Warehouse();

    @Test
    void caffeinesBuilder() {
        // snippet: caffeine-before
        LoadingCache<Integer, Book> books = Caffeine.newBuilder()
                .maximumSize(5000)
                .expireAfterWrite(Duration.ofMinutes(10))
                .refreshAfterWrite(Duration.ofMinutes(1))
                .build(warehouse::book);
        Book book = books.get(1);
        // end snippet

        assertThat(books.get(1)).isSameAs(book);
        assertThat(warehouse.takeCalls()).isOne();
    }

    @Test
    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    void lardersConfigurationInItsPlace() {
        // snippet: caffeine-after
        LarderConfiguration<Integer, Book> settings = new LarderConfiguration<Integer, Book>()
                .setMaxEntries(5000)
                .setExpiry(Expiry.absolute(Duration.ofMinutes(10)))
                .setRefreshAfter(Duration.ofMinutes(1))
                .setEvictionPolicy(EvictionPolicy.ADAPTIVE)
                .setStoreByValue(false);
        LarderCache<Integer, Book> books =
                manager.createCache("books", settings).unwrap(LarderCache.class);
        Book book = books.get(1, warehouse::book);
        // end snippet

        assertThat(books.get(1, warehouse::book)).isSameAs(book);
        assertThat(warehouse.takeCalls()).isOne();
    }

    @Test
    void ehcachesBuildersAndLardersConfigurationMakeTheSameCache() {
        try (CacheManager ehcache = new EhcacheCachingProvider().getCacheManager()) {
            assertHolds100ByReference(ehcache, new Before().caches());
        }
        assertHolds100ByReference(manager, new After().caches());
    }

    private void assertHolds100ByReference(CacheManager target, JCacheManagerCustomizer customizer) {
        customizer.customize(target);
        javax.cache.Cache<Object, Object> books = target.getCache("books");
        Object value = new Object();
        IntStream.range(0, 200).forEach(key -> books.put(key, value));

        assertThat(books)
                .hasSizeBetween(90, 110)
                .allMatch(entry -> entry.getValue().equals(value));
    }

    static class Before {
        // snippet: ehcache-before
        @Bean
        JCacheManagerCustomizer caches() {
            var settings = CacheConfigurationBuilder.newCacheConfigurationBuilder(
                            Object.class, Object.class, ResourcePoolsBuilder.heap(100))
                    .withExpiry(ExpiryPolicyBuilder.timeToLiveExpiration(Duration.ofHours(1)));
            return manager -> manager.createCache("books", Eh107Configuration.fromEhcacheCacheConfiguration(settings));
        }
        // end snippet
    }

    static class After {
        // snippet: ehcache-after
        @Bean
        JCacheManagerCustomizer caches() {
            var settings = new LarderConfiguration<>()
                    .setMaxEntries(100)
                    .setExpiry(Expiry.absolute(Duration.ofHours(1)))
                    .setStoreByValue(false);
            return manager -> manager.createCache("books", settings);
        }
        // end snippet
    }
}
