package dev.larder.spring.internal.cache;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.jcache.interceptor.DefaultJCacheOperationSource;
import org.springframework.core.PriorityOrdered;

/**
 * Swaps the beans that {@code @EnableCaching} made for ones that know the operation. The new ones ask the originals for
 * what a {@code CachingConfigurer} gave them. An application's own subclass is left alone.
 *
 * <p>It has priority because those beans are made while the other post-processors are still being registered.
 */
public final class InterceptorReplacer implements BeanPostProcessor, BeanFactoryAware, PriorityOrdered {
    private final Class<? extends CacheManager> ownManager;
    private @Nullable BeanFactory beans;

    public InterceptorReplacer(Class<? extends CacheManager> ownManager) {
        this.ownManager = ownManager;
    }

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
        BeanFactoryAware replacement;
        if (bean.getClass() == CacheInterceptor.class) {
            replacement = new OperationAwareInterceptor((CacheInterceptor) bean, ownManager);
        } else if (bean.getClass() == DefaultJCacheOperationSource.class) {
            replacement = new OperationAwareSource((DefaultJCacheOperationSource) bean);
        } else {
            return bean;
        }
        replacement.setBeanFactory(Objects.requireNonNull(beans));
        return replacement;
    }
}
