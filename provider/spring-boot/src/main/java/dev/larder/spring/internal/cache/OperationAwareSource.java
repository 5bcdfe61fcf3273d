package dev.larder.spring.internal.cache;

import javax.cache.annotation.CacheResult;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.jcache.interceptor.DefaultJCacheOperationSource;
import org.springframework.cache.jcache.interceptor.JCacheOperation;

/** Does for JCache's annotations what {@link OperationAwareInterceptor} does for Spring's. */
final class OperationAwareSource extends DefaultJCacheOperationSource {
    OperationAwareSource(DefaultJCacheOperationSource original) {
        super(
                original::getCacheManager,
                original::getCacheResolver,
                original::getExceptionCacheResolver,
                original::getKeyGenerator);
    }

    @Override
    protected CacheResolver getDefaultCacheResolver() {
        return aware(super.getDefaultCacheResolver());
    }

    @Override
    protected CacheResolver getDefaultExceptionCacheResolver() {
        return aware(super.getDefaultExceptionCacheResolver());
    }

    private static CacheResolver aware(CacheResolver resolver) {
        return call -> call.getOperation() instanceof JCacheOperation<?> operation
                        && operation.getCacheAnnotation() instanceof CacheResult
                ? CachedCall.viewsOf(resolver.resolveCaches(call), call.getMethod())
                : resolver.resolveCaches(call);
    }
}
