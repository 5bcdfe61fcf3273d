package dev.larder.annotations.internal;

import java.lang.reflect.Method;
import java.util.concurrent.CompletionStage;
import javax.cache.Cache;
import org.jspecify.annotations.Nullable;

/** Keeps the results of methods in a cache of any provider: get, and on a miss call and put. */
sealed class ResultCache permits LarderResultCache {
    private static final @Nullable Class<?> LARDER_CACHE = findLarder();

    final Cache<Object, Object> cache;

    ResultCache(Cache<Object, Object> cache) {
        this.cache = cache;
    }

    /** A wrapper around a Larder cache is not unwrapped, for that would go around whatever it adds. */
    static ResultCache over(Cache<Object, Object> cache) {
        return LARDER_CACHE != null && LARDER_CACHE.isInstance(cache)
                ? new LarderResultCache(cache)
                : new ResultCache(cache);
    }

    /** Returns the cached result, or else runs the body of the method. Throws what the body throws. */
    @Nullable
    Object get(Object key, Method method, MethodBody body) throws Throwable {
        Object result = cache.get(key);
        if (result == null) {
            result = body.run();
            if (result != null) {
                cache.put(key, result);
            }
        }
        return result;
    }

    /** As {@link #get}, for a method that returns a stage. Its value is cached once it has one. */
    CompletionStage<@Nullable Object> getStaged(Object key, Method method, MethodBody body) throws Throwable {
        Object cached = cache.get(key);
        return cached != null
                ? Stages.completed(cached)
                : Stages.run(body).whenComplete((result, failure) -> {
                    if (result != null) {
                        cache.put(key, result);
                    }
                });
    }

    private static @Nullable Class<?> findLarder() {
        try {
            Class<?> type = Class.forName("dev.larder.LarderCache");
            ResultCache.class.getModule().addReads(type.getModule());
            return type;
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
