package dev.larder.spring.internal.boot;

import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.util.LambdaSafe;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The types that Boot 4 moved to other packages. They are found by name, so that one jar serves Boot 3.5 and 4. */
public enum BootTypes {
    CACHE_MANAGER_CUSTOMIZER("cache.autoconfigure", "autoconfigure.cache", "CacheManagerCustomizer"),
    JCACHE_MANAGER_CUSTOMIZER("cache.autoconfigure", "autoconfigure.cache", "JCacheManagerCustomizer"),
    JCACHE_PROPERTIES_CUSTOMIZER("cache.autoconfigure", "autoconfigure.cache", "JCachePropertiesCustomizer"),
    HEALTH_INDICATOR("health.contributor", "actuate.health", "HealthIndicator"),
    HEALTH("health.contributor", "actuate.health", "Health"),
    HEALTH_BUILDER("health.contributor", "actuate.health", "Health$Builder");

    public static final String METER_REGISTRY = "io.micrometer.core.instrument.MeterRegistry";

    private final String inBoot4;
    private final String inBoot3;

    BootTypes(String packageIn4, String packageIn3, String name) {
        inBoot4 = "org.springframework.boot." + packageIn4 + "." + name;
        inBoot3 = "org.springframework.boot." + packageIn3 + "." + name;
    }

    /** The type, if the application has it. */
    public Optional<Class<?>> find(@Nullable ClassLoader loader) {
        return named(inBoot4, loader).or(() -> named(inBoot3, loader));
    }

    static Optional<Class<?>> named(String name, @Nullable ClassLoader loader) {
        return ClassUtils.isPresent(name, loader)
                ? Optional.of(ClassUtils.resolveClassName(name, loader))
                : Optional.empty();
    }

    /** Hands the target to each bean of this customizer type that takes its class, in their order. */
    public void customize(ApplicationContext context, Object target) {
        find(context.getClassLoader()).ifPresent(type -> customize(type, context, target));
    }

    private static <C> void customize(Class<C> type, ApplicationContext context, Object target) {
        // Each of these types is a functional interface with no other method.
        Method customize = type.getMethods()[0];
        LambdaSafe.callbacks(type, context.getBeanProvider(type).orderedStream().toList(), target)
                .invoke(customizer -> ReflectionUtils.invokeMethod(customize, customizer, target));
    }
}
