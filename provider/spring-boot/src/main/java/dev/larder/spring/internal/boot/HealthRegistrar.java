package dev.larder.spring.internal.boot;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Registers the health indicator under its interface, which is known only at run time. */
public final class HealthRegistrar implements ImportBeanDefinitionRegistrar {
    private static final String NAME = "larderHealthIndicator";

    private final Environment environment;
    private final ClassLoader loader;

    HealthRegistrar(Environment environment, ClassLoader loader) {
        this.environment = environment;
        this.loader = loader;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        boolean byDefault = environment.getProperty("management.health.defaults.enabled", Boolean.class, true);
        if (environment.getProperty("management.health.larder.enabled", Boolean.class, byDefault)
                && !registry.containsBeanDefinition(NAME)) {
            BootTypes.HEALTH_INDICATOR.find(loader).ifPresent(type -> {
                RootBeanDefinition definition = new RootBeanDefinition(OutageIndicator.class);
                definition.setTargetType(ResolvableType.forClassWithGenerics(OutageIndicator.class, type));
                registry.registerBeanDefinition(NAME, definition);
            });
        }
    }
}
