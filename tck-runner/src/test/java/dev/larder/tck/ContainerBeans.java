package dev.larder.tck;

import com.google.inject.Guice;
import dev.larder.annotations.guice.CacheAnnotationsModule;
import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import java.util.function.Function;
import javax.cache.annotation.BeanProvider;
import manager.CacheNameOnEachMethodBlogManagerImpl;
import manager.ClassLevelCacheConfigBlogManagerImpl;
import manager.UsingDefaultCacheNameBlogManagerImpl;

/** Gives the TCK's annotation tests their beans, from the container that the run has started. */
public final class ContainerBeans implements BeanProvider {
    private static Function<Class<?>, Object> container;

    static void startGuice() {
        container = Guice.createInjector(new CacheAnnotationsModule())::getInstance;
    }

    static SeContainer startWeld() {
        SeContainer weld = SeContainerInitializer.newInstance()
                .addBeanClasses(
                        CacheNameOnEachMethodBlogManagerImpl.class,
                        ClassLevelCacheConfigBlogManagerImpl.class,
                        UsingDefaultCacheNameBlogManagerImpl.class)
                .initialize();
        container = beanClass -> weld.select(beanClass).get();
        return weld;
    }

    @Override
    public <T> T getBeanByType(Class<T> beanClass) {
        return beanClass.cast(container.apply(beanClass));
    }
}
