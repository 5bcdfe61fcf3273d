package dev.larder.testing;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a manager and a fake ticker of its own, and closes the manager afterwards. Declare it as
 * {@code @RegisterExtension final TestCaches caches = new TestCaches();}.
 */
public final class TestCaches implements BeforeEachCallback, AfterEachCallback {
    private static final AtomicInteger MANAGERS = new AtomicInteger();

    private final FakeTicker ticker = new FakeTicker();
    private final AtomicInteger names = new AtomicInteger();
    private CacheManager manager;

    /** A URI that no other manager in this JVM has. */
    public static URI freshUri() {
        return URI.create("urn:larder:test:" + MANAGERS.incrementAndGet());
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        manager = Caching.getCachingProvider()
                .getCacheManager(freshUri(), getClass().getClassLoader());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        manager.close();
    }

    public CacheManager manager() {
        return manager;
    }

    public FakeTicker ticker() {
        return ticker;
    }

    /** JCache's defaults (eternal, by value, statistics off) on the fake ticker. */
    public <K, V> LarderConfiguration<K, V> configuration() {
        return new LarderConfiguration<>(new MutableConfiguration<K, V>()).setTicker(ticker);
    }

    /** Creates a cache with {@link #configuration}. */
    public <K, V> LarderCache<K, V> create() {
        return create(this.<K, V>configuration());
    }

    /** Creates a cache under a new name. */
    public <K, V> LarderCache<K, V> create(Configuration<K, V> configuration) {
        return create("cache-" + names.incrementAndGet(), configuration);
    }

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    public <K, V> LarderCache<K, V> create(String name, Configuration<K, V> configuration) {
        Cache<K, V> cache = manager.createCache(name, configuration);
        return cache.unwrap(LarderCache.class);
    }
}
