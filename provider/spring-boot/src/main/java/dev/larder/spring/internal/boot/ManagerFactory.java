package dev.larder.spring.internal.boot;

import dev.larder.LarderCacheManager;
import dev.larder.LarderCachingProvider;
import dev.larder.internal.config.FrameworkSettings;
import dev.larder.spring.internal.settings.EnvironmentKeys;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.cache.CacheException;
import javax.cache.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.Resource;

/** Makes the JCache manager of one application context, in the order of Boot's own JCache set-up. */
public final class ManagerFactory {
    static final String CAFFEINE = "com.github.benmanes.caffeine.cache.";

    private final ConfigurableApplicationContext context;
    private final Binder binder;

    public ManagerFactory(ConfigurableApplicationContext context) {
        this.context = context;
        binder = Binder.get(context.getEnvironment());
    }

    /** Cache names and Caffeine's settings are for Spring's cache manager, and count only if that is Larder's. */
    public LarderCacheManager create(boolean servesSpring) throws IOException {
        List<String> names = servesSpring ? cacheNames() : List.of();
        Properties properties = FrameworkSettings.properties(
                "Spring property", EnvironmentKeys.of(context.getEnvironment(), names), applicationPackages());
        if (servesSpring) {
            refuseCaffeineBeans();
            binder.bind(FrameworkSettings.CAFFEINE_SPEC, String.class)
                    .ifBound(spec -> properties.setProperty(FrameworkSettings.CAFFEINE_SPEC, spec));
        }
        if (!beansOf(BootTypes.METER_REGISTRY).isEmpty()) {
            properties.setProperty(FrameworkSettings.STATISTICS, "true");
        }
        BootTypes.JCACHE_PROPERTIES_CUSTOMIZER.customize(context, properties);

        // A provider has one manager for each URI and class loader, which contexts would have to share.
        LarderCacheManager manager = new LarderCachingProvider()
                .getCacheManager(configurationFile(), context.getClassLoader(), properties)
                .unwrap(LarderCacheManager.class);
        try {
            names.forEach(name -> manager.createCache(name, defaultConfiguration()));
            BootTypes.JCACHE_MANAGER_CUSTOMIZER.customize(context, manager);
        } catch (RuntimeException | Error failure) {
            manager.close();
            throw failure;
        }
        return manager;
    }

    private List<String> cacheNames() {
        return binder.bind("spring.cache.cache-names", Bindable.listOf(String.class)).orElseGet(List::of).stream()
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    private Configuration<?, ?> defaultConfiguration() {
        Configuration<?, ?> bean = context.getBeanProvider(Configuration.class).getIfAvailable();
        return bean != null ? bean : FrameworkSettings.onDemand();
    }

    private List<String> applicationPackages() {
        BeanFactory beans = context.getBeanFactory();
        return AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
    }

    private @Nullable URI configurationFile() throws IOException {
        String location = binder.bind("spring.cache.jcache.config", String.class)
                .orElseGet(() -> "")
                .strip();
        if (location.isEmpty()) {
            return null;
        }
        Resource file = context.getResource(location);
        if (!file.exists()) {
            throw new CacheException("spring.cache.jcache.config names " + file.getDescription()
                    + ", which does not exist. Correct the property, or remove it to use larder.conf.");
        }
        return file.getURI();
    }

    /** Boot would have set up Caffeine's caches from such a bean, so passing it over would lose bounds and expiry. */
    private void refuseCaffeineBeans() {
        for (String type : List.of("Caffeine", "CaffeineSpec", "CacheLoader")) {
            List<String> beans = beansOf(CAFFEINE + type);
            if (!beans.isEmpty()) {
                throw new CacheException("The bean '" + beans.get(0) + "' is Caffeine's " + type + ", whose settings"
                        + " Larder cannot read. Move them to larder.defaults and remove the bean. If it has another"
                        + " use, declare it with @Bean(defaultCandidate = false). To stay with Caffeine, set"
                        + " spring.cache.type=caffeine.");
            }
        }
    }

    /** The names of the beans that autowiring would find. None is created for this. */
    private List<String> beansOf(String typeName) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        return BootTypes.named(typeName, context.getClassLoader()).stream()
                .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, true, false)))
                .filter(name -> !(beans.containsBeanDefinition(name)
                        && beans.getBeanDefinition(name) instanceof AbstractBeanDefinition definition
                        && !(definition.isAutowireCandidate() && definition.isDefaultCandidate())))
                .toList();
    }
}
