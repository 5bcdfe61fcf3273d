package dev.larder.annotations;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A part of the contract that every container keeps. Its tests share a container, and each begins without caches. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(60)
abstract class Contract {
    private final Function<Class<?>[], Application> container;
    private final Class<?>[] beanClasses;
    Application application;

    Contract(Function<Class<?>[], Application> container, Class<?>... beanClasses) {
        this.container = container;
        this.beanClasses = beanClasses;
    }

    static CacheManager manager() {
        return Caching.getCachingProvider().getCacheManager();
    }

    static List<Object> valuesIn(String cacheName) {
        List<Object> values = new ArrayList<>();
        manager().getCache(cacheName).forEach(entry -> values.add(entry.getValue()));
        return values;
    }

    @BeforeAll
    void start() {
        application = container.apply(beanClasses);
    }

    @AfterEach
    void destroyCaches() {
        manager().getCacheNames().forEach(manager()::destroyCache);
    }

    @AfterAll
    void stop() {
        application.close();
    }

    /** A bean whose answers tell how often its methods have run. */
    public static class Counting {
        public int calls;

        protected final String answer(Object question) {
            return question + "#" + ++calls;
        }
    }
}
