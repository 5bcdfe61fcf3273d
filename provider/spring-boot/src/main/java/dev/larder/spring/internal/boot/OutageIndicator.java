package dev.larder.spring.internal.boot;

import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.spring.internal.cache.CacheAdapter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.context.ApplicationContext;

/**
 * Makes Boot's health indicator. It is always up, because cached methods answer without Redis. Its details name the
 * caches whose server is down.
 *
 * @param <T> Boot's {@code HealthIndicator}
 */
public final class OutageIndicator<T> implements FactoryBean<T>, CacheObserver {
    private final ApplicationContext context;
    private final Class<?> indicatorType;
    private final Set<LarderCache<?, ?>> onRedis = ConcurrentHashMap.newKeySet();

    public OutageIndicator(ApplicationContext context) {
        this.context = context;
        indicatorType =
                BootTypes.HEALTH_INDICATOR.find(context.getClassLoader()).orElseThrow();
    }

    @Override
    public Class<?> getObjectType() {
        return indicatorType;
    }

    @Override
    @SuppressWarnings("unchecked") // The bean's definition gives the same type.
    public T getObject() {
        context.getBeanProvider(javax.cache.CacheManager.class).stream()
                .filter(LarderCacheManager.class::isInstance)
                .forEach(manager -> manager.unwrap(LarderCacheManager.class).addObserver(this));
        return (T) Proxy.newProxyInstance(context.getClassLoader(), new Class<?>[] {indicatorType}, this::answer);
    }

    private Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> "Larder's health indicator";
            default -> method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, arguments) : health(method);
        };
    }

    private Object health(Method indicator) throws ReflectiveOperationException {
        List<String> down = onRedis.stream()
                .filter(cache -> cache.metrics().serversDown() > 0)
                .map(LarderCache::getName)
                .sorted()
                .toList();
        Object builder = indicator.getReturnType().getMethod("up").invoke(null);
        Class<?> building = builder.getClass();
        building.getMethod("withDetails", Map.class)
                .invoke(builder, down.isEmpty() ? Map.of() : Map.of("outage", down));
        return building.getMethod("build").invoke(builder);
    }

    @Override
    public void opened(LarderCache<?, ?> cache) {
        if (CacheAdapter.configurationOf(cache).getRedis().isPresent()) {
            onRedis.add(cache);
        }
    }

    @Override
    public void closed(LarderCache<?, ?> cache) {
        onRedis.remove(cache);
    }
}
