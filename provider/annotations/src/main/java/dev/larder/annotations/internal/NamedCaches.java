package dev.larder.annotations.internal;

import java.lang.annotation.Annotation;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheInvocationContext;
import javax.cache.annotation.CacheMethodDetails;
import javax.cache.annotation.CacheResolver;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;

/** The default resolvers: they find a cache by its name, and create it if it is missing or has been closed. */
final class NamedCaches implements CacheResolverFactory {
    private final Container container;
    private final Lock lock = new ReentrantLock();

    /** Guarded by the lock. Kept because an unscoped binding would make a manager, and its caches, each time. */
    private @Nullable CacheManager manager;

    NamedCaches(Container container) {
        this.container = container;
    }

    @Override
    public CacheResolver getCacheResolver(CacheMethodDetails<? extends Annotation> method) {
        return new Resolver(method.getCacheName());
    }

    @Override
    public CacheResolver getExceptionCacheResolver(CacheMethodDetails<CacheResult> method) {
        return new Resolver(method.getCacheAnnotation().exceptionCacheName());
    }

    private CacheManager manager() {
        lock.lock();
        try {
            if (manager == null || manager.isClosed()) {
                manager = container
                        .cacheManager()
                        .orElseGet(() -> Caching.getCachingProvider().getCacheManager());
            }
            return manager;
        } finally {
            lock.unlock();
        }
    }

    private Cache<?, ?> open(String name) {
        CacheManager caches = manager();
        Cache<?, ?> existing = caches.getCache(name);
        if (existing != null) {
            return existing;
        }
        try {
            return caches.createCache(name, new MutableConfiguration<>());
        } catch (CacheException failure) {
            Cache<?, ?> createdMeanwhile = caches.getCache(name);
            if (createdMeanwhile == null) {
                throw failure;
            }
            return createdMeanwhile;
        }
    }

    private final class Resolver implements CacheResolver {
        private final String name;
        private volatile @Nullable Cache<?, ?> opened;

        Resolver(String name) {
            this.name = name;
        }

        @Override
        @SuppressWarnings("unchecked") // The interface lets the caller choose the types.
        public <K, V> Cache<K, V> resolveCache(CacheInvocationContext<? extends Annotation> invocation) {
            Cache<?, ?> cache = opened;
            if (cache == null || cache.isClosed()) {
                cache = open(name);
                opened = cache;
            }
            return (Cache<K, V>) cache;
        }
    }
}
