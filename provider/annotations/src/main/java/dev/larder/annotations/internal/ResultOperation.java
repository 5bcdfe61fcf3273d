package dev.larder.annotations.internal;

import javax.cache.Cache;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** {@code @CacheResult}. A cached value comes first, then a cached exception, then the method. */
final class ResultOperation implements Operation {
    private final Target values;
    private final @Nullable Target exceptions;
    private final ExceptionFilter filter;
    private final boolean skipGet;

    /** For the cache of the latest call, which is that of every call unless the application's resolver varies it. */
    private volatile @Nullable ResultCache latest;

    ResultOperation(CacheResult annotation, Target values, @Nullable Target exceptions) {
        this.values = values;
        this.exceptions = exceptions;
        this.filter = ExceptionFilter.of(annotation.cachedExceptions(), annotation.nonCachedExceptions());
        this.skipGet = annotation.skipGet();
    }

    @Override
    public @Nullable Object apply(Invocation<?> invocation, MethodBody body) throws Throwable {
        Cache<Object, Object> cache = values.cache(invocation);
        Object key = values.key(invocation);
        MethodBody source = exceptions == null ? body : cachingExceptions(exceptions, invocation, key, body);
        if (skipGet) {
            Object result = source.run();
            Target.store(cache, key, result);
            return result;
        }
        return resultsIn(cache).get(key, invocation.getMethod(), source);
    }

    private MethodBody cachingExceptions(Target target, Invocation<?> invocation, Object key, MethodBody body) {
        return () -> {
            Cache<Object, Object> cache = target.cache(invocation);
            if (!skipGet && cache.get(key) instanceof Throwable cached) {
                throw cached;
            }
            try {
                return body.run();
            } catch (Throwable thrown) {
                if (filter.caches(thrown)) {
                    Operation.despite(thrown, () -> cache.put(key, thrown));
                }
                throw thrown;
            }
        };
    }

    @SuppressWarnings("ReferenceEquality") // A cache made again under the same name is another cache.
    private ResultCache resultsIn(Cache<Object, Object> cache) {
        ResultCache results = latest;
        if (results == null || results.cache != cache) {
            results = ResultCache.over(cache);
            latest = results;
        }
        return results;
    }
}
