package dev.larder.spring;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.interceptor.CacheErrorHandler;

/** An application's error handler, which notes what failed and lets the call go on. */
final class Errors implements CachingConfigurer, CacheErrorHandler {
    final List<String> seen = new CopyOnWriteArrayList<>();

    @Override
    public CacheErrorHandler errorHandler() {
        return this;
    }

    @Override
    public void handleCacheGetError(RuntimeException failure, Cache cache, Object key) {
        note("get", failure);
    }

    @Override
    public void handleCachePutError(RuntimeException failure, Cache cache, Object key, Object value) {
        note("put", failure);
    }

    @Override
    public void handleCacheEvictError(RuntimeException failure, Cache cache, Object key) {
        note("evict", failure);
    }

    @Override
    public void handleCacheClearError(RuntimeException failure, Cache cache) {
        note("clear", failure);
    }

    private void note(String operation, RuntimeException failure) {
        seen.add(operation + " " + failure.getClass().getSimpleName());
    }
}
