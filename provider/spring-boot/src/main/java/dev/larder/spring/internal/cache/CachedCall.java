package dev.larder.spring.internal.cache;

import dev.larder.CacheUnavailableException;
import dev.larder.internal.support.Causes;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;

/**
 * A cache as one call of a {@code @Cacheable} or {@code @CacheResult} method uses it. The method is the source of its
 * values, so an outage is a miss, and a result that cannot be stored for that reason is no loss.
 */
final class CachedCall extends CacheAdapter {
    private final Method method;

    /** Set by a failed look-up. A put would fail too, and make the cache drop the key once the server is back. */
    private volatile boolean metOutage;

    private CachedCall(CacheAdapter cache, Method method) {
        super(cache);
        this.method = method;
    }

    /** Whether the cache is one of Larder's that may block. Any other serves all operations alike. */
    static boolean mayBlock(Cache cache) {
        return cache instanceof CacheAdapter adapter
                ? adapter.mayBlock()
                : cache instanceof TransactionAwareCacheDecorator decorator && mayBlock(decorator.getTargetCache());
    }

    static List<Cache> viewsOf(Collection<? extends Cache> caches, Method method) {
        return caches.stream().map(cache -> viewOf(cache, method)).toList();
    }

    private static Cache viewOf(Cache cache, Method method) {
        if (!mayBlock(cache)) {
            return cache;
        }
        return cache instanceof TransactionAwareCacheDecorator decorator
                ? new TransactionAwareCacheDecorator(viewOf(decorator.getTargetCache(), method))
                : new CachedCall((CacheAdapter) cache, method);
    }

    @Override
    boolean mustNotWait() {
        return Reactive.isReactive(method.getReturnType());
    }

    @Override
    protected @Nullable Object lookup(Object key) {
        try {
            return super.lookup(key);
        } catch (CacheUnavailableException outage) {
            metOutage = true;
            return null;
        }
    }

    @Override
    CompletableFuture<@Nullable Object> lookUpLater(Object key) {
        return super.lookUpLater(key).exceptionallyCompose(failure -> {
            metOutage = Causes.unwrap(failure) instanceof CacheUnavailableException;
            return metOutage
                    ? CompletableFuture.<@Nullable Object>completedFuture(null)
                    : CompletableFuture.<@Nullable Object>failedFuture(failure);
        });
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        try {
            if (!metOutage) {
                super.put(key, value);
            }
        } catch (CacheUnavailableException outage) {
            // The cache has logged and counted it.
        }
    }
}
