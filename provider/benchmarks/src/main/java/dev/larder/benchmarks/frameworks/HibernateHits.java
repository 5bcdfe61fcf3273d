package dev.larder.benchmarks.frameworks;

import static java.util.Objects.requireNonNull;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Operation;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.cache.Cache;
import javax.cache.CacheManager;
import org.hibernate.Session;
import org.hibernate.cache.jcache.ConfigSettings;
import org.hibernate.cfg.Configuration;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.persister.entity.EntityPersister;

/** Hibernate on H2, with one filled READ_WRITE region that Hibernate itself has created. */
final class HibernateHits implements Hits {
    private final AtomicInteger statements = new AtomicInteger();
    private final SessionFactoryImplementor factory;
    private final Cache<Object, Object> region;

    HibernateHits(Provider provider) {
        Logger.getLogger("").setLevel(Level.WARNING);
        CacheManager manager = provider.newManager();
        Configuration configuration = new Configuration()
                .addAnnotatedClass(Customer.class)
                .setProperty("jakarta.persistence.jdbc.url", "jdbc:h2:mem:customers")
                .setProperty("hibernate.hbm2ddl.auto", "create-only")
                .setProperty("hibernate.cache.region.factory_class", "jcache")
                .setProperty(ConfigSettings.MISSING_CACHE_STRATEGY, "create")
                .setStatementInspector(sql -> {
                    statements.incrementAndGet();
                    return sql;
                });
        configuration.getProperties().put(ConfigSettings.CACHE_MANAGER, manager);
        factory = configuration.buildSessionFactory().unwrap(SessionFactoryImplementor.class);
        factory.inTransaction(session -> {
            for (int step = 0; step < Customer.COUNT; step++) {
                session.persist(new Customer(Customer.idAt(step)));
            }
        });
        region = manager.getCache(Customer.class.getName());
        statements.set(0);
    }

    /** Each read has a session of its own, or else the session's first-level cache would serve it. */
    @Override
    public Operation throughFramework() {
        return step -> {
            try (Session session = factory.openSession()) {
                return session.find(Customer.class, Customer.idAt(step));
            }
        };
    }

    @Override
    public Operation cacheAlone() {
        EntityPersister persister = factory.getMappingMetamodel().getEntityDescriptor(Customer.class);
        Object[] keys = new Object[Customer.COUNT];
        Arrays.setAll(
                keys,
                step -> persister
                        .getCacheAccessStrategy()
                        .generateCacheKey(Customer.idAt(step), persister, factory, null));
        return step -> requireNonNull(region.get(keys[(int) Customer.idAt(step)]));
    }

    @Override
    public void close() {
        int misses = statements.get();
        factory.close();
        Hits.requireNone(misses);
    }
}
