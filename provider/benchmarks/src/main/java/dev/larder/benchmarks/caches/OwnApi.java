package dev.larder.benchmarks.caches;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.larder.Expiry;
import dev.larder.benchmarks.harness.Operation;

/** Caffeine through its own API, with its default executor, as most programs use it. */
final class OwnApi {
    private OwnApi() {}

    static Cache<Object, Object> create(CacheSpec<Object, Object> spec) {
        if (spec.byValue || spec.writeThrough || spec.customPolicy != null || spec.maxEntries == 0) {
            throw new IllegalArgumentException("Caffeine's own API is set up only by reference, with a bound.");
        }
        Caffeine<Object, Object> builder = Caffeine.newBuilder().maximumSize(spec.maxEntries);
        if (spec.expiresNatively(Expiry.Kind.ABSOLUTE)) {
            builder.expireAfterWrite(spec.expiry.time());
        }
        if (spec.expiresNatively(Expiry.Kind.SLIDING)) {
            builder.expireAfterAccess(spec.expiry.time());
        }
        if (spec.statistics) {
            builder.recordStats();
        }
        Object loaded = spec.loaded;
        return loaded == null ? builder.build() : builder.build(key -> loaded);
    }

    static void checkBound(Cache<Object, Object> cache, long bound) {
        cache.cleanUp();
        Claims.require(cache.estimatedSize() <= bound, "keeps to its bound");
    }

    static Operation operation(Work work, Cache<Object, Object> cache, Inputs in) {
        return switch (work) {
            case GET ->
                cache instanceof LoadingCache<Object, Object> loading
                        ? step -> loading.get(in.key(step))
                        : step -> cache.getIfPresent(in.key(step));
            case PUT ->
                step -> {
                    cache.put(in.key(step), in.value(step));
                    return null;
                };
            case GET_OR_PUT ->
                step -> {
                    Object key = in.key(step);
                    Object value = cache.getIfPresent(key);
                    if (value == null) {
                        cache.put(key, in.value(step));
                    }
                    return value;
                };
            case REMOVE_AND_INSERT, INVOKE, MIX, PUT_NEW -> work.onMap(cache.asMap(), in);
        };
    }
}
