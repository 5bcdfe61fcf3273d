package dev.larder.benchmarks.caches;

import dev.larder.Expiry;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import org.ehcache.config.ResourcePools;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ExpiryPolicyBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.jsr107.Eh107Configuration;

final class EhcacheSetup {
    private EhcacheSetup() {}

    static <K, V> Cache<K, V> create(CacheManager manager, String name, CacheSpec<K, V> spec) {
        if (spec.maxBytes > 0) {
            throw new IllegalArgumentException("Ehcache takes no weigher.");
        }
        ResourcePools heap = ResourcePoolsBuilder.heap(spec.maxEntries > 0 ? spec.maxEntries : Long.MAX_VALUE)
                .build();
        return spec.byValue || spec.customPolicy != null
                ? fromStandardConfiguration(manager, name, spec, heap)
                : fromNativeConfiguration(manager, name, spec, heap);
    }

    /** Only this way does Ehcache take an {@code ExpiryPolicy}, or know by itself which types need no copy. */
    private static <K, V> Cache<K, V> fromStandardConfiguration(
            CacheManager manager, String name, CacheSpec<K, V> spec, ResourcePools heap) {
        MutableConfiguration<K, V> standard = new MutableConfiguration<>();
        spec.applyTo(standard);
        if (spec.customPolicy == null && spec.expiry.kind() != Expiry.Kind.NEVER) {
            standard.setExpiryPolicyFactory(CacheSpec.factoryOf(spec.expiry));
        }
        Cache<K, V> cache = manager.createCache(name, standard);
        org.ehcache.Cache<?, ?> ehcache = cache.unwrap(org.ehcache.Cache.class);
        ehcache.getRuntimeConfiguration().updateResourcePools(heap);
        return cache;
    }

    private static <K, V> Cache<K, V> fromNativeConfiguration(
            CacheManager manager, String name, CacheSpec<K, V> spec, ResourcePools heap) {
        CacheConfigurationBuilder<K, V> builder = CacheConfigurationBuilder.newCacheConfigurationBuilder(
                        spec.keyType, spec.valueType, heap)
                .withExpiry(
                        switch (spec.expiry.kind()) {
                            case NEVER -> ExpiryPolicyBuilder.noExpiration();
                            case ABSOLUTE -> ExpiryPolicyBuilder.timeToLiveExpiration(spec.expiry.time());
                            case SLIDING -> ExpiryPolicyBuilder.timeToIdleExpiration(spec.expiry.time());
                        });
        if (spec.loaded != null || spec.writeThrough) {
            builder = builder.withLoaderWriter(new FreeSource<K, V>(spec.loaded).forEhcache());
        }
        Cache<K, V> cache = manager.createCache(name, Eh107Configuration.fromEhcacheCacheConfiguration(builder));
        manager.enableStatistics(name, spec.statistics);
        return cache;
    }
}
