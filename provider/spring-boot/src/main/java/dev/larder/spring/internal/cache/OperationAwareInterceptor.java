package dev.larder.spring.internal.cache;

import dev.larder.LarderCache;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.core.BridgeMethodResolver;

/**
 * Spring's interceptor, which also tells Larder's caches what they are called for: a cache alone cannot tell the put of
 * a {@code @Cacheable} from that of a {@code @CachePut}. Unlike a default {@link CacheResolver}, this also sees the
 * operations that name a manager or a resolver of their own.
 */
@SuppressWarnings("serial") // The superclass is Serializable in name only.
final class OperationAwareInterceptor extends CacheInterceptor {
    /** The reactive methods that Spring follows with a write that may block. */
    private final Set<Method> blockingAfterwards = ConcurrentHashMap.newKeySet();

    private final RecentOperations<Target> targets = new RecentOperations<>();
    private final RecentOperations<OnlyCache> onlyCaches = new RecentOperations<>();
    private final Class<? extends CacheManager> steadyManager;

    private record Target(Method method, Class<?> type, CacheOperationMetadata metadata) {}

    /** A heap cache that a resolver gives for as long as that cache is open. */
    private record OnlyCache(CacheResolver resolver, LarderCache<?, ?> cache, List<Cache> asResolved) {}

    /** A manager of exactly the given class gives the same cache for a name until that cache closes. */
    OperationAwareInterceptor(CacheInterceptor original, Class<? extends CacheManager> steadyManager) {
        this.steadyManager = steadyManager;
        configure(original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
        setCacheOperationSource(original.getCacheOperationSource());
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // A method that is only equal goes the long way.
    protected CacheOperationMetadata getCacheOperationMetadata(CacheOperation operation, Method method, Class<?> type) {
        Target known = targets.get(operation);
        if (known == null || known.method != method || known.type != type) {
            known = new Target(method, type, super.getCacheOperationMetadata(operation, method, type));
            targets.put(operation, known);
        }
        return known.metadata;
    }

    @Override
    protected void clearMetadataCache() {
        super.clearMetadataCache();
        targets.clear();
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> call, CacheResolver resolver) {
        OnlyCache known = onlyCaches.get(call.getOperation());
        return known != null && known.resolver.equals(resolver) && !known.cache.isClosed()
                ? known.asResolved
                : resolve(call, resolver);
    }

    private Collection<? extends Cache> resolve(
            CacheOperationInvocationContext<CacheOperation> call, CacheResolver resolver) {
        Collection<? extends Cache> caches = super.getCaches(call, resolver);
        for (Cache cache : caches) {
            if (CachedCall.mayBlock(cache)) {
                return adapt(caches, call.getOperation(), call.getMethod());
            }
        }
        if (resolver.getClass() == SimpleCacheResolver.class
                && ((SimpleCacheResolver) resolver).getCacheManager().getClass() == steadyManager
                && caches.size() == 1
                && caches.iterator().next() instanceof CacheAdapter only) {
            onlyCaches.put(call.getOperation(), new OnlyCache(resolver, only.getNativeCache(), List.of(only)));
        }
        return caches;
    }

    private Collection<? extends Cache> adapt(
            Collection<? extends Cache> caches, CacheOperation operation, Method method) {
        boolean isSharedLoad = operation instanceof CacheableOperation cacheable && cacheable.isSync();
        if (!isSharedLoad && Reactive.isPublisher(method.getReturnType())) {
            blockingAfterwards.add(method);
        }
        return operation instanceof CacheableOperation ? CachedCall.viewsOf(caches, method) : caches;
    }

    @Override
    protected @Nullable Object execute(
            CacheOperationInvoker invoker, Object target, Method method, @Nullable Object[] arguments) {
        CacheOperationInvoker actual =
                Reactive.isPublisher(method.getReturnType()) ? () -> invoke(invoker, method) : invoker;
        return super.execute(actual, target, method, arguments);
    }

    private @Nullable Object invoke(CacheOperationInvoker invoker, Method method) {
        Object result = invoker.invoke();
        return blockingAfterwards.contains(BridgeMethodResolver.findBridgedMethod(method))
                ? Reactive.offEventLoop(result)
                : result;
    }
}
