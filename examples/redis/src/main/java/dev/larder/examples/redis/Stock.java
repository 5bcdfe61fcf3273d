package dev.larder.examples.redis;

import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import java.time.Duration;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** The code that both JVMs share. Only the configuration knows of Redis. */
final class Stock {
    static final String ITEM = "tea";

    private Stock() {}

    static Cache<String, Integer> open(CacheManager manager, String uri) {
        // snippet: open
        RedisSettings redis =
                RedisSettings.of(uri).withTimeout(Duration.ofSeconds(10)).withLocalCache(LocalCacheSettings.defaults());
        Cache<String, Integer> stock = manager.createCache(
                "stock",
                new LarderConfiguration<String, Integer>()
                        .setTypes(String.class, Integer.class)
                        .setRedis(redis));
        // end snippet
        return stock;
    }

    /** Each sale is atomic across all JVMs. */
    static void sell(Cache<String, Integer> stock, int sales) {
        for (int i = 0; i < sales; i++) {
            stock.invoke(ITEM, (entry, arguments) -> {
                entry.setValue(entry.getValue() - 1);
                return null;
            });
        }
    }
}
