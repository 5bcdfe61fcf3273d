package dev.larder.annotations.internal;

import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheResolver;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cache and the key that a call is about.
 *
 * @param generator the application's generator, or null for the default key
 */
record Target(CacheResolver resolver, @Nullable CacheKeyGenerator generator) {
    /** A cache cannot hold null, and the value that null replaces must not be served any longer. */
    static void store(Cache<Object, Object> cache, Object key, @Nullable Object value) {
        if (value == null) {
            cache.remove(key);
        } else {
            cache.put(key, value);
        }
    }

    Cache<Object, Object> cache(Invocation<?> invocation) {
        return required(resolver.resolveCache(invocation), resolver, invocation.details());
    }

    Object key(Invocation<?> invocation) {
        return generator == null
                ? invocation.defaultKey()
                : required(generator.generateCacheKey(invocation), generator, invocation.details());
    }

    /** Checks the answer of an application's generator, resolver or factory. */
    static <T> T required(@Nullable T answer, Object source, CachingMethod<?> method) {
        if (answer == null) {
            throw new CacheException("%s returned null for %s, which uses cache \"%s\". It must never return null."
                    .formatted(source.getClass().getName(), method, method.getCacheName()));
        }
        return answer;
    }
}
