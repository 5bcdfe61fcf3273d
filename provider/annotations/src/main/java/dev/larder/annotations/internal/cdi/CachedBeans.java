package dev.larder.annotations.internal.cdi;

import dev.larder.annotations.internal.CachingMethods;
import dev.larder.annotations.internal.Container;
import dev.larder.annotations.internal.Interceptors;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.Unmanaged;
import jakarta.inject.Inject;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.cache.CacheManager;

/** The interceptors of one CDI container, and the owner of the generators and factories made for them. */
@ApplicationScoped
@SuppressWarnings("NullAway.Init") // A bean with a normal scope is injected after its construction.
public class CachedBeans implements Container {
    private final Interceptors interceptors = new Interceptors(this);
    private final Map<Class<?>, Bean> byTargetClass = new ConcurrentHashMap<>();
    private final Queue<Unmanaged.UnmanagedInstance<?>> unmanaged = new ConcurrentLinkedQueue<>();

    @Inject
    BeanManager beanManager;

    @Inject
    Instance<CacheManager> managers;

    @Inject
    @Any
    Instance<Object> beans;

    /** Returns the interceptor for a method that the extension has marked. */
    public Interceptors.ForMethod interceptorOf(Class<?> targetClass, Method method) {
        return byTargetClass.computeIfAbsent(targetClass, Bean::new).interceptorOf(method);
    }

    @Override
    public Optional<CacheManager> cacheManager() {
        return managers.isUnsatisfied() ? Optional.empty() : Optional.of(managers.get());
    }

    @Override
    public <T> T instanceOf(Class<T> type) {
        Instance<T> candidates = beans.select(type);
        if (candidates.isUnsatisfied()) {
            // A class without a scope is no bean where only annotated classes are discovered.
            Unmanaged.UnmanagedInstance<T> instance = new Unmanaged<>(beanManager, type)
                    .newInstance()
                    .produce()
                    .inject()
                    .postConstruct();
            unmanaged.add(instance);
            return instance.get();
        }
        // A subclass that is a bean too must not make the class that the annotation names ambiguous.
        return candidates
                .handlesStream()
                .filter(handle -> handle.getBean().getBeanClass() == type)
                .findFirst()
                .<T>map(Instance.Handle::get)
                .orElseGet(candidates::get);
    }

    @PreDestroy
    void destroyUnmanaged() {
        unmanaged.forEach(instance -> instance.preDestroy().dispose());
    }

    /** The interceptors of one class. A method and its bridges share one. */
    private final class Bean {
        private final List<Interceptors.ForMethod> all;
        private final Map<Method, Interceptors.ForMethod> byMethod = new ConcurrentHashMap<>();

        Bean(Class<?> targetClass) {
            // Weld intercepts in a synthetic subclass of the bean class.
            Class<?> beanClass = targetClass.isSynthetic() ? targetClass.getSuperclass() : targetClass;
            all = CachingMethods.of(beanClass).stream()
                    .map(interceptors::forMethod)
                    .toList();
        }

        Interceptors.ForMethod interceptorOf(Method method) {
            return byMethod.computeIfAbsent(
                    method,
                    called -> all.stream()
                            .filter(interceptor -> interceptor.method().isEnteredThrough(called))
                            .findFirst()
                            .orElseThrow());
        }
    }
}
