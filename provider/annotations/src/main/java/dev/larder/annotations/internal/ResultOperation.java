package dev.larder.annotations.internal;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import javax.cache.Cache;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** {@code @CacheResult}. A cached value comes first, then a cached exception, then the method. */
@SuppressWarnings("FutureReturnValueIgnored") // A method's future goes back to its caller as an Object.
final class ResultOperation implements Operation {
    private final Target values;
    private final @Nullable Target exceptions;
    private final ExceptionFilter filter;
    private final boolean skipGet;

    // Of a method that returns a stage or an Optional, the value inside is cached.
    private final boolean staged;
    private final boolean optional;

    /** For the cache of the latest call, which is that of every call unless the application's resolver varies it. */
    private volatile @Nullable ResultCache latest;

    ResultOperation(CacheResult annotation, Class<?> returnType, Target values, @Nullable Target exceptions) {
        this.values = values;
        this.exceptions = exceptions;
        this.filter = ExceptionFilter.of(annotation.cachedExceptions(), annotation.nonCachedExceptions());
        this.skipGet = annotation.skipGet();
        this.staged = returnType == CompletionStage.class || returnType == CompletableFuture.class;
        this.optional = returnType == Optional.class;
    }

    @Override
    public @Nullable Object apply(Invocation<?> invocation, MethodBody body) throws Throwable {
        Cache<Object, Object> cache = values.cache(invocation);
        Object key = values.key(invocation);
        MethodBody source = exceptions == null ? body : cachingExceptions(exceptions, invocation, cache, key, body);
        if (staged) {
            CompletionStage<@Nullable Object> stage = skipGet
                    ? Stages.run(source).whenComplete((result, failure) -> {
                        if (failure == null) {
                            Target.store(cache, key, result);
                        }
                    })
                    : resultsIn(cache).getStaged(key, invocation.getMethod(), source);
            return stage.toCompletableFuture();
        }
        if (!optional) {
            return result(cache, key, invocation, source);
        }
        Object result = result(
                cache, key, invocation, () -> source.run() instanceof Optional<?> given ? given.orElse(null) : null);
        // A cache that stores by reference may have been given a whole Optional by @CachePut.
        return result instanceof Optional<?> ? result : Optional.ofNullable(result);
    }

    private @Nullable Object result(
            Cache<Object, Object> cache, Object key, Invocation<?> invocation, MethodBody source) throws Throwable {
        if (skipGet) {
            Object result = source.run();
            Target.store(cache, key, result);
            return result;
        }
        return resultsIn(cache).get(key, invocation.getMethod(), source);
    }

    private MethodBody cachingExceptions(
            Target target, Invocation<?> invocation, Cache<Object, Object> results, Object key, MethodBody body) {
        return () -> {
            Cache<Object, Object> cache = target.cache(invocation);
            if (!skipGet && cache.get(key) instanceof Throwable cached) {
                if (staged) {
                    return Stages.failed(cached);
                }
                throw cached;
            }
            try {
                return !staged
                        ? body.run()
                        : Stages.run(body).whenComplete((result, failure) -> {
                            if (failure != null) {
                                remember(cache, results, key, Stages.causeOf(failure));
                            }
                        });
            } catch (Throwable thrown) {
                remember(cache, results, key, thrown);
                throw thrown;
            }
        };
    }

    /**
     * Caches the exception, unless the key has a result: then this was a refresh, and a cached exception would stop the
     * retries.
     */
    private void remember(Cache<Object, Object> cache, Cache<Object, Object> results, Object key, Throwable thrown) {
        if (filter.caches(thrown)) {
            Operation.despite(thrown, () -> {
                if (skipGet || !results.containsKey(key)) {
                    cache.put(key, thrown);
                }
            });
        }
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
