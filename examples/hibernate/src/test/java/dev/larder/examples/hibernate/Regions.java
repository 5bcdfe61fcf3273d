package dev.larder.examples.hibernate;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import javax.cache.CacheManager;
import org.hibernate.SessionFactory;
import org.hibernate.cache.jcache.internal.JCacheRegionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/** The caches behind a session factory. */
record Regions(CacheManager manager) {
    static final String URI = "hibernate.javax.cache.uri";
    static final String TIMESTAMPS = "default-update-timestamps-region";

    static Regions of(SessionFactory factory) {
        var regions = factory.unwrap(SessionFactoryImplementor.class).getCache().getRegionFactory();
        return new Regions(((JCacheRegionFactory) regions).getCacheManager());
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    LarderCache<Object, Object> cache(String region) {
        return manager.getCache(region).unwrap(LarderCache.class);
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    LarderConfiguration<Object, Object> configuration(String region) {
        return cache(region).getConfiguration(LarderConfiguration.class);
    }
}
