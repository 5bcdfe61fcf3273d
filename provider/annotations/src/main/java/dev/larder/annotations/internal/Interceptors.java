package dev.larder.annotations.internal;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResolverFactory;
import javax.cache.annotation.CacheResult;
import org.jspecify.annotations.Nullable;

/** Makes the interceptors of one container. */
public final class Interceptors {
    private final Container container;
    private final CacheResolverFactory namedCaches;

    /** Makes interceptors that take their manager, generators and factories from the container. */
    public Interceptors(Container container) {
        this.container = container;
        this.namedCaches = new NamedCaches(container);
    }

    /** Returns a new interceptor, to be kept for all calls of the method. */
    public ForMethod forMethod(CachingMethod<?> method) {
        return new ForMethod(method);
    }

    /** The interceptor of one method. It is wired at its first call, when the container is ready to be asked. */
    public final class ForMethod {
        private final CachingMethod<?> method;
        private final Lock wiring = new ReentrantLock();
        private volatile @Nullable Operation operation;

        private ForMethod(CachingMethod<?> method) {
            this.method = method;
        }

        /** Returns the method that this intercepts. */
        public CachingMethod<?> method() {
            return method;
        }

        /** Does what the method's annotation says around one call. */
        public @Nullable Object intercept(Object target, @Nullable Object[] arguments, MethodBody body)
                throws Throwable {
            Operation wired = operation;
            return (wired == null ? wire() : wired).apply(new Invocation<>(method, target, arguments), body);
        }

        /** The lock lets a factory be asked once. The container has locks of its own, so it is asked outside. */
        private Operation wire() {
            CacheSettings settings = method.settings();
            CacheResolverFactory factory =
                    settings.hasResolverFactory() ? container.instanceOf(settings.resolverFactory()) : namedCaches;
            CacheKeyGenerator generator =
                    settings.hasKeyGenerator() ? container.instanceOf(settings.keyGenerator()) : null;
            wiring.lock();
            try {
                Operation wired = operation;
                if (wired == null) {
                    wired = operationOf(method, factory, generator);
                    operation = wired;
                }
                return wired;
            } finally {
                wiring.unlock();
            }
        }
    }

    private static Operation operationOf(
            CachingMethod<?> method, CacheResolverFactory factory, @Nullable CacheKeyGenerator generator) {
        Target target = new Target(Target.required(factory.getCacheResolver(method), factory, method), generator);
        if (method.getCacheAnnotation() instanceof CachePut put) {
            return new WriteOperation(
                    put.afterInvocation(),
                    ExceptionFilter.of(put.cacheFor(), put.noCacheFor()),
                    call -> Target.store(target.cache(call), target.key(call), call.value()));
        }
        if (method.getCacheAnnotation() instanceof CacheRemove remove) {
            return new WriteOperation(
                    remove.afterInvocation(),
                    ExceptionFilter.of(remove.evictFor(), remove.noEvictFor()),
                    call -> target.cache(call).remove(target.key(call)));
        }
        if (method.getCacheAnnotation() instanceof CacheRemoveAll removeAll) {
            return new WriteOperation(
                    removeAll.afterInvocation(),
                    ExceptionFilter.of(removeAll.evictFor(), removeAll.noEvictFor()),
                    call -> target.cache(call).removeAll());
        }
        @SuppressWarnings("unchecked") // The only annotation left.
        CachingMethod<CacheResult> result = (CachingMethod<CacheResult>) method;
        Target exceptions = result.getCacheAnnotation().exceptionCacheName().isEmpty()
                ? null
                : new Target(Target.required(factory.getExceptionCacheResolver(result), factory, method), generator);
        return new ResultOperation(
                result.getCacheAnnotation(), method.implementation().getReturnType(), target, exceptions);
    }
}
