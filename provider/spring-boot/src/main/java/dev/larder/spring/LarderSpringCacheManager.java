package dev.larder.spring;

import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.internal.config.FrameworkSettings;
import dev.larder.spring.internal.cache.CacheAdapter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import javax.cache.CacheException;
import org.springframework.cache.Cache;
import org.springframework.cache.jcache.JCacheCacheManager;

/**
 * A Spring {@code CacheManager} over a Larder manager, which the starter declares by itself. Unlike its superclass it creates missing caches, caches futures and reactive types,
 * and lets concurrent calls of a {@code sync = true} method share one run, without locking on hits.
 *
 * <p>A heap cache that it creates stores by reference, unless a setting says otherwise.
 */
public class LarderSpringCacheManager extends JCacheCacheManager {
    private final LarderCacheManager manager;
    private final ConcurrentMap<String, Cache> adapters = new ConcurrentHashMap<>();

    /**
     * Creates the view. Closing the manager is left to its owner.
     *
     * @param manager one of Larder's managers
     * @throws IllegalArgumentException if the manager is another provider's
     */
    public LarderSpringCacheManager(javax.cache.CacheManager manager) {
        super(manager);
        this.manager = manager.unwrap(LarderCacheManager.class);
        this.manager.addObserver(new Forgetting(adapters));
    }

    @Override
    public Cache getCache(String name) {
        Cache known = adapters.get(name);
        return known != null ? known : adapt(name);
    }

    private Cache adapt(String name) {
        LarderCache<Object, Object> cache = open(name);
        Cache adapter =
                adapters.computeIfAbsent(name, same -> decorateCache(new CacheAdapter(cache, isAllowNullValues())));
        if (cache.isClosed()) {
            // The observer may have heard of that before there was an adapter to forget.
            adapters.remove(name, adapter);
        }
        return adapter;
    }

    @SuppressWarnings("unchecked") // Spring's caches are untyped.
    private LarderCache<Object, Object> open(String name) {
        javax.cache.Cache<Object, Object> cache = manager.getCache(name);
        try {
            cache = cache != null ? cache : manager.createCache(name, FrameworkSettings.onDemand());
        } catch (CacheException failure) {
            // Another thread may have been first.
            cache = manager.getCache(name);
            if (cache == null) {
                throw failure;
            }
        }
        return cache.unwrap(LarderCache.class);
    }

    @Override
    public Collection<String> getCacheNames() {
        List<String> names = new ArrayList<>();
        manager.getCacheNames().forEach(names::add);
        return Collections.unmodifiableList(names);
    }

    /** Caches are adapted at their first use, so that the application can still create those that are declared. */
    @Override
    protected Collection<Cache> loadCaches() {
        return List.of();
    }

    private record Forgetting(Map<String, Cache> adapters) implements CacheObserver {
        @Override
        public void opened(LarderCache<?, ?> cache) {}

        @Override
        public void closed(LarderCache<?, ?> cache) {
            adapters.remove(cache.getName());
        }
    }
}
