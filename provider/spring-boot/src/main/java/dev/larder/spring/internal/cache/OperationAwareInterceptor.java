package dev.larder.spring.internal.cache;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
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

    OperationAwareInterceptor(CacheInterceptor original) {
        configure(original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
        setCacheOperationSource(original.getCacheOperationSource());
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> call, CacheResolver resolver) {
        Collection<? extends Cache> caches = super.getCaches(call, resolver);
        for (Cache cache : caches) {
            if (CachedCall.mayBlock(cache)) {
                return adapt(caches, call.getOperation(), call.getMethod());
            }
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
