package dev.larder.benchmarks.frameworks;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Operation;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** A Spring context with one filled cache, made as Spring Boot makes those in {@code spring.cache.cache-names}. */
final class SpringHits implements Hits {
    private static final String CACHE = "customers";

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final Cache<Object, Object> cache;
    private final Customers customers;

    SpringHits(Provider provider) {
        CacheManager manager = provider.newManager();
        cache = manager.createCache(CACHE, new MutableConfiguration<>());
        context.registerBean(JCacheCacheManager.class, () -> new JCacheCacheManager(manager));
        context.register(Customers.class);
        context.refresh();
        customers = context.getBean(Customers.class);
        for (int step = 0; step < Customer.COUNT; step++) {
            customers.find(Customer.idAt(step));
        }
    }

    @Override
    public Operation throughFramework() {
        return step -> customers.find(Customer.idAt(step));
    }

    @Override
    public Operation cacheAlone() {
        return step -> cache.get(Customer.idAt(step));
    }

    @Override
    public void close() {
        int misses = customers.runs() - Customer.COUNT;
        context.close();
        cache.getCacheManager().close();
        Hits.requireNone(misses);
    }

    @EnableCaching
    public static class Customers {
        private final AtomicInteger runs = new AtomicInteger();

        @Cacheable(CACHE)
        public Customer find(long id) {
            runs.incrementAndGet();
            return new Customer(id);
        }

        public int runs() {
            return runs.get();
        }
    }
}
