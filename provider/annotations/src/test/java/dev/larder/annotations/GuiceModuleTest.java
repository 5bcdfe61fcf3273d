package dev.larder.annotations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import com.google.inject.matcher.Matchers;
import com.google.inject.spi.ConstructorBinding;
import dev.larder.annotations.guice.CacheAnnotationsModule;
import jakarta.inject.Inject;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.annotation.CacheResult;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GuiceModuleTest {
    private final CacheManager own = Caching.getCachingProvider().getCacheManager(URI.create("own"), null);

    @AfterEach
    void closeManagers() {
        Caching.getCachingProvider().close();
    }

    @Test
    void boundManagerIsUsedAndAskedForOnce() {
        AtomicInteger asked = new AtomicInteger();
        Service service = Guice.createInjector(
                        new CacheAnnotationsModule(),
                        binder -> binder.bind(CacheManager.class).toProvider(() -> {
                            asked.incrementAndGet();
                            return own;
                        }))
                .getInstance(Service.class);
        service.first();
        service.second();
        assertThat(own.getCacheNames()).containsExactlyInAnyOrder("first", "second");
        assertThat(Contract.manager().getCacheNames()).isEmpty();
        assertThat(asked).hasValue(1);
    }

    @Test
    void moduleInstalledTwiceInterceptsOnce() {
        Injector injector = Guice.createInjector(new CacheAnnotationsModule(), new CacheAnnotationsModule());
        assertThat(((ConstructorBinding<?>) injector.getBinding(Service.class))
                        .getMethodInterceptors()
                        .values())
                .hasSize(2)
                .allSatisfy(interceptors -> assertThat(interceptors).hasSize(1));
    }

    @Test
    void hitDoesNotSkipTheInterceptorsOfTheApplication() {
        AtomicInteger checks = new AtomicInteger();
        Service service = Guice.createInjector(
                        new CacheAnnotationsModule(),
                        binder -> binder.bindInterceptor(
                                Matchers.only(Service.class), Matchers.annotatedWith(CacheResult.class), call -> {
                                    checks.incrementAndGet();
                                    return call.proceed();
                                }))
                .getInstance(Service.class);
        assertThat(service.first()).isEqualTo(service.first());
        assertThat(checks).hasValue(2);
    }

    @Test
    void eagerSingletonCanUseTheCacheWhileTheInjectorStarts() {
        Injector injector = Guice.createInjector(
                new CacheAnnotationsModule(),
                binder -> binder.bind(WarmUp.class).asEagerSingleton());
        assertThat(Contract.valuesIn("first")).containsExactly(injector.getInstance(WarmUp.class).seen);
    }

    @Test
    void instanceThatCannotBeInterceptedIsReported() {
        Service constructed = Guice.createInjector(new CacheAnnotationsModule()).getInstance(Service.class);
        assertThat(logOfBinding(constructed)).isEmpty();
        assertThat(logOfBinding(new Service())).contains("Service.first()", "Bind the class");
    }

    private static String logOfBinding(Service instance) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
        Logger logger = Logger.getLogger("dev.larder");
        logger.addHandler(handler);
        try {
            Guice.createInjector(
                    new CacheAnnotationsModule(),
                    binder -> binder.bind(Service.class).toInstance(instance));
        } finally {
            logger.removeHandler(handler);
        }
        handler.flush();
        return log.toString(UTF_8);
    }

    public static class Service {
        @CacheResult(cacheName = "first")
        public UUID first() {
            return UUID.randomUUID();
        }

        @CacheResult(cacheName = "second")
        public UUID second() {
            return UUID.randomUUID();
        }
    }

    static class WarmUp {
        final UUID seen;

        @Inject
        WarmUp(Service service) {
            seen = service.first();
        }
    }
}
