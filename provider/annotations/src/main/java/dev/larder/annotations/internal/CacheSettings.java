package dev.larder.annotations.internal;

import java.lang.annotation.Annotation;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** The members that the annotations have in common. As there, an empty name or the bare interface means "not set". */
record CacheSettings(
        String cacheName,
        Class<? extends CacheResolverFactory> resolverFactory,
        Class<? extends CacheKeyGenerator> keyGenerator) {

    static CacheSettings of(Annotation annotation) {
        if (annotation instanceof CacheResult result) {
            return new CacheSettings(result.cacheName(), result.cacheResolverFactory(), result.cacheKeyGenerator());
        }
        if (annotation instanceof CachePut put) {
            return new CacheSettings(put.cacheName(), put.cacheResolverFactory(), put.cacheKeyGenerator());
        }
        if (annotation instanceof CacheRemove remove) {
            return new CacheSettings(remove.cacheName(), remove.cacheResolverFactory(), remove.cacheKeyGenerator());
        }
        CacheRemoveAll removeAll = (CacheRemoveAll) annotation;
        return new CacheSettings(removeAll.cacheName(), removeAll.cacheResolverFactory(), CacheKeyGenerator.class);
    }

    CacheSettings orElse(@Nullable CacheDefaults defaults) {
        if (defaults == null) {
            return this;
        }
        return new CacheSettings(
                cacheName.isEmpty() ? defaults.cacheName() : cacheName,
                hasResolverFactory() ? resolverFactory : defaults.cacheResolverFactory(),
                hasKeyGenerator() ? keyGenerator : defaults.cacheKeyGenerator());
    }

    boolean hasResolverFactory() {
        return resolverFactory != CacheResolverFactory.class;
    }

    boolean hasKeyGenerator() {
        return keyGenerator != CacheKeyGenerator.class;
    }
}
