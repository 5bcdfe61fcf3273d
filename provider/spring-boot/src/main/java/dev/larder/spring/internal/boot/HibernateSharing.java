package dev.larder.spring.internal.boot;

import dev.larder.LarderCacheManager;
import dev.larder.LarderCachingProvider;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Hands the context's manager to each Hibernate that has not been pointed at another one. */
public final class HibernateSharing implements BeanPostProcessor, BeanFactoryAware, PriorityOrdered {
    private static final String PREFIX = "hibernate.javax.cache.";

    private @Nullable BeanFactory beans;

    @Override
    public void setBeanFactory(BeanFactory beanFactory) {
        beans = beanFactory;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            share(factory.getJpaPropertyMap());
        }
        return bean;
    }

    private void share(Map<String, Object> settings) {
        String larder = LarderCachingProvider.class.getName();
        String provider = settings.getOrDefault(PREFIX + "provider", larder).toString();
        if (settings.containsKey(PREFIX + "cache_manager") || !provider.strip().equals(larder)) {
            return;
        }
        if (Objects.requireNonNull(beans)
                                .getBeanProvider(javax.cache.CacheManager.class)
                                .getIfUnique()
                        instanceof LarderCacheManager manager
                && hasRead(manager, settings.get(PREFIX + "uri"))) {
            settings.put(PREFIX + "cache_manager", manager);
        }
    }

    /** Hibernate ignores its URI once it is given a manager, so that has to be the manager of the same file. */
    private static boolean hasRead(LarderCacheManager manager, @Nullable Object file) {
        return file == null
                || ("/" + manager.getURI())
                        .endsWith("/" + file.toString().strip().replaceFirst("^(classpath:)?/*", ""));
    }
}
