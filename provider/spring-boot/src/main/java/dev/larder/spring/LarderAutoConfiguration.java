package dev.larder.spring;

import dev.larder.LarderCacheManager;
import dev.larder.micrometer.LarderMeterBinder;
import dev.larder.spring.internal.boot.BootTypes;
import dev.larder.spring.internal.boot.CachingCondition;
import dev.larder.spring.internal.boot.HealthRegistrar;
import dev.larder.spring.internal.boot.HibernateSharing;
import dev.larder.spring.internal.boot.Hints;
import dev.larder.spring.internal.boot.ManagerFactory;
import dev.larder.spring.internal.boot.ProviderCondition;
import dev.larder.spring.internal.cache.InterceptorReplacer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;

/**
 * Gives an application context a Larder manager of its own, set up by Spring's properties, and builds on that: Spring's
 * cache manager, Hibernate's second-level cache, meters and health. The application's own beans come first.
 */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration",
            "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration"
        })
@Conditional(ProviderCondition.class)
@ImportRuntimeHints(Hints.class)
@Import(HealthRegistrar.class)
public final class LarderAutoConfiguration {
    LarderAutoConfiguration() {}

    /** It has the name that Boot gives its own. */
    @Bean
    @ConditionalOnMissingBean(javax.cache.CacheManager.class)
    LarderCacheManager jCacheCacheManager(ConfigurableApplicationContext context) throws IOException {
        boolean servesSpring = context.getBeanNamesForType(SpringCaching.class, true, false).length > 0;
        return new ManagerFactory(context).create(servesSpring);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    @ConditionalOnBean(CacheAspectSupport.class)
    static InterceptorReplacer larderInterceptorReplacer() {
        return new InterceptorReplacer(LarderSpringCacheManager.class);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(CachingCondition.class)
    @ConditionalOnBean(CacheAspectSupport.class)
    @ConditionalOnMissingBean({CacheManager.class, Cache.class})
    static class SpringCaching {
        /** The application's own JCache manager may be another provider's, which gets what Boot would give it. */
        @Bean
        JCacheCacheManager cacheManager(javax.cache.CacheManager jcache, ApplicationContext context) {
            JCacheCacheManager manager = jcache instanceof LarderCacheManager
                    ? new LarderSpringCacheManager(jcache)
                    : new JCacheCacheManager(jcache);
            BootTypes.CACHE_MANAGER_CUSTOMIZER.customize(context, manager);
            return manager;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = {BootTypes.METER_REGISTRY, "dev.larder.micrometer.LarderMeterBinder"})
    @ConditionalOnMissingBean(type = "dev.larder.micrometer.LarderMeterBinder")
    static class Meters {
        @Bean
        @Nullable
        LarderMeterBinder larderMeterBinder(ObjectProvider<javax.cache.CacheManager> managers) {
            return managers.getIfUnique() instanceof LarderCacheManager manager
                    ? LarderMeterBinder.forSpringBoot(manager)
                    : null;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {
                "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean",
                "org.hibernate.cache.jcache.ConfigSettings"
            })
    static class Hibernate {
        private Hibernate() {}

        @Bean
        @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
        static HibernateSharing larderHibernateSharing() {
            return new HibernateSharing();
        }
    }
}
