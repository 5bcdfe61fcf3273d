package dev.larder.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Ticker;
import dev.larder.spring.internal.boot.BootTypes;
import dev.larder.spring.internal.cache.CacheAdapter;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.util.ClassUtils;

/** Application contexts with few auto-configurations, on either generation of Spring Boot. */
final class Contexts {
    private Contexts() {}

    /** A context with {@link Calls}, Larder's and Boot's cache set-up, and the other named auto-configurations. */
    static ApplicationContextRunner with(String... others) {
        return withoutCaching(others).withUserConfiguration(Caching.class);
    }

    static ApplicationContextRunner withoutCaching(String... others) {
        List<String> all = ImportCandidates.load(AutoConfiguration.class, null).getCandidates();
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(Stream.concat(Stream.of("Larder", "Cache"), Stream.of(others))
                        .map(name -> all.stream()
                                .filter(candidate -> candidate.endsWith("." + name + "AutoConfiguration"))
                                .findFirst()
                                .orElseThrow(() -> new AssertionError("No auto-configuration for " + name)))
                        .map(name -> ClassUtils.resolveClassName(name, null))
                        .toArray(Class<?>[]::new)));
    }

    /** Adds a bean of one of Boot's customizer types. */
    static ApplicationContextRunner customized(ApplicationContextRunner runner, BootTypes type, Consumer<Object> body) {
        return withProxy(runner, type.find(null).orElseThrow(), body);
    }

    private static <T> ApplicationContextRunner withProxy(
            ApplicationContextRunner runner, Class<T> type, Consumer<Object> body) {
        return runner.withBean(
                type,
                () -> type.cast(Proxy.newProxyInstance(
                        type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                            if (method.getDeclaringClass() == Object.class) {
                                return method.invoke(body, arguments);
                            }
                            body.accept(arguments[0]);
                            return null;
                        })));
    }

    @SuppressWarnings("unchecked") // Spring's caches are untyped.
    static LarderCache<Object, Object> cache(ApplicationContext context, String name) {
        return (LarderCache<Object, Object>)
                context.getBean(CacheManager.class).getCache(name).getNativeCache();
    }

    static LarderConfiguration<Object, Object> settings(ApplicationContext context, String name) {
        return CacheAdapter.configurationOf(cache(context, name));
    }

    static void assertStartFails(AssertableApplicationContext context, String... words) {
        assertThat(context).getFailure().rootCause().hasMessageContainingAll(words);
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    @AutoConfigurationPackage
    @Import(Calls.class)
    static class Caching {}

    /** A clock that tests move. Larder makes it by its name, so its time is static. */
    public static final class Clock implements Ticker {
        static final String PROPERTY = "larder.defaults.ticker=" + Clock.class.getName();
        private static final long serialVersionUID = 1L;
        private static final AtomicLong NANOS = new AtomicLong();

        static void advance(Duration time) {
            NANOS.addAndGet(time.toNanos());
        }

        @Override
        public long nanos() {
            return NANOS.get();
        }
    }
}
