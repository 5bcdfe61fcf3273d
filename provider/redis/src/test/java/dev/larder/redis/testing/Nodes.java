package dev.larder.redis.testing;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Opens one cache again and again, each time as another node with a manager and connections of its own. */
public final class Nodes implements AfterEachCallback {
    /** Long enough that no healthy call meets it on a loaded machine. */
    public static final Duration PATIENT = Duration.ofSeconds(20);

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final List<CacheManager> managers = new ArrayList<>();
    private final String cacheName = "cache" + NUMBERS.incrementAndGet();

    public static RedisSettings settings(String uri) {
        String ownConnection =
                uri.contains("?") || uri.contains("#") ? "" : "?clientName=node" + NUMBERS.incrementAndGet();
        return RedisSettings.of(uri + ownConnection).withTimeout(PATIENT);
    }

    public static RedisSettings withLocalCache(String uri) {
        return settings(uri).withLocalCache(LocalCacheSettings.defaults());
    }

    public static <K, V> LarderConfiguration<K, V> eternal(RedisSettings settings) {
        return new LarderConfiguration<K, V>().setExpiry(Expiry.never()).setRedis(settings);
    }

    public String cacheName() {
        return cacheName;
    }

    public CacheManager manager() {
        CacheManager manager =
                Caching.getCachingProvider().getCacheManager(URI.create("node" + NUMBERS.incrementAndGet()), null);
        managers.add(manager);
        return manager;
    }

    public <K, V> LarderCache<K, V> open(RedisSettings settings) {
        return open(eternal(settings));
    }

    public <K, V> LarderCache<K, V> open(LarderConfiguration<K, V> configuration) {
        return open(cacheName, configuration);
    }

    @SuppressWarnings("unchecked")
    public <K, V> LarderCache<K, V> open(String name, LarderConfiguration<K, V> configuration) {
        return manager().createCache(name, configuration).unwrap(LarderCache.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        managers.forEach(CacheManager::close);
    }
}
