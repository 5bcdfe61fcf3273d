package dev.larder.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.annotations.cdi.CacheAnnotationsExtension;
import dev.larder.annotations.internal.cdi.CachedBeans;
import dev.larder.annotations.internal.cdi.CachingInterceptor;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InterceptorBinding;
import jakarta.interceptor.InvocationContext;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.annotation.Annotation;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheKeyGenerator;
import javax.cache.annotation.CacheKeyInvocationContext;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.GeneratedCacheKey;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CdiExtensionTest {
    @AfterEach
    void closeManagers() {
        Caching.getCachingProvider().close();
    }

    @Test
    void producedManagerIsUsed() {
        try (Application application = WeldApplication.start(Service.class, Managers.class)) {
            application.get(Service.class).find();
            assertThat(application.get(Managers.class).own().getCacheNames()).containsExactly("found");
            assertThat(Contract.manager().getCacheNames()).isEmpty();
        }
    }

    @Test
    void hitDoesNotSkipTheInterceptorsOfTheApplication() {
        try (Application application = WeldApplication.start(Guarded.class, Guard.class, Events.class)) {
            Guarded bean = application.get(Guarded.class);
            assertThat(bean.find()).isEqualTo(bean.find());
            assertThat(application.get(Events.class).seen).containsExactly("checked", "checked");
        }
    }

    @Test
    void generatorThatIsNoBeanIsInjectedAndDestroyed() {
        Events events;
        try (Application application = WeldApplication.start(Generated.class, Events.class)) {
            events = application.get(Events.class);
            Generated bean = application.get(Generated.class);
            assertThat(bean.find(1)).isEqualTo(bean.find(2));
        }
        assertThat(events.seen).containsExactly("destroyed");
    }

    @Test
    void beanThatWasPassivatedStillCaches() throws Exception {
        try (Application application = WeldApplication.start(Passivating.class, InSession.class)) {
            Passivating bean = application.get(Passivating.class);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(bean);
            }
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
                assertThat(((Passivating) in.readObject()).find()).isEqualTo(bean.find());
            }
        }
    }

    @Test
    void extensionCanBeNamedWhenDiscoveryIsOff() {
        try (SeContainer container = SeContainerInitializer.newInstance()
                .disableDiscovery()
                .addExtensions(new CacheAnnotationsExtension())
                .addBeanClasses(Service.class)
                .initialize()) {
            Service service = container.select(Service.class).get();
            assertThat(service.find()).isEqualTo(service.find());
        }
    }

    @Test
    void ownBeansMayAlsoBeDiscoveredAsInAMergedJar() {
        try (Application application =
                WeldApplication.start(Service.class, CachedBeans.class, CachingInterceptor.class)) {
            Service service = application.get(Service.class);
            assertThat(service.find()).isEqualTo(service.find());
        }
    }

    @ApplicationScoped
    public static class Service {
        @CacheResult(cacheName = "found")
        public UUID find() {
            return UUID.randomUUID();
        }
    }

    public static class Managers {
        @Produces
        @ApplicationScoped
        CacheManager own() {
            return Caching.getCachingProvider().getCacheManager(URI.create("own"), null);
        }
    }

    @Singleton
    public static class Events {
        final List<String> seen = new ArrayList<>();
    }

    @InterceptorBinding
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Checked {}

    @Checked
    @Interceptor
    @Priority(Interceptor.Priority.APPLICATION)
    public static class Guard {
        @Inject
        Events events;

        @AroundInvoke
        Object check(InvocationContext call) throws Exception {
            events.seen.add("checked");
            return call.proceed();
        }
    }

    @Checked
    public static class Guarded extends Service {}

    record SameKey() implements GeneratedCacheKey {}

    public static class NoBean implements CacheKeyGenerator {
        @Inject
        Events events;

        @Override
        public GeneratedCacheKey generateCacheKey(CacheKeyInvocationContext<? extends Annotation> call) {
            return new SameKey();
        }

        @PreDestroy
        void destroy() {
            events.seen.add("destroyed");
        }
    }

    public static class Generated {
        @CacheResult(cacheKeyGenerator = NoBean.class)
        public int find(int id) {
            return id;
        }
    }

    public static class Passivating implements Serializable {
        private static final long serialVersionUID = 1;

        @CacheResult
        public UUID find() {
            return UUID.randomUUID();
        }
    }

    /** The container refuses to start unless the interceptors of such a bean can be passivated. */
    @SessionScoped
    public static class InSession extends Passivating {
        private static final long serialVersionUID = 1;
    }
}
