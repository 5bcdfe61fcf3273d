package dev.larder.benchmarks.caches;

import java.util.List;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;

/** The JCache providers under comparison. */
public enum Provider {
    LARDER("Larder", "dev.larder.LarderCachingProvider"),
    CACHE2K("cache2k", "org.cache2k.jcache.provider.JCacheProvider"),
    CAFFEINE("Caffeine", "com.github.benmanes.caffeine.jcache.spi.CaffeineCachingProvider"),
    EHCACHE("Ehcache", "org.ehcache.jsr107.EhcacheCachingProvider");

    private final String label;
    private final String className;

    Provider(String label, String className) {
        this.label = label;
        this.className = className;
    }

    public static List<Provider> peers() {
        return List.of(CACHE2K, CAFFEINE, EHCACHE);
    }

    public static List<String> peerLabels() {
        return peers().stream().map(Provider::label).toList();
    }

    public String label() {
        return label;
    }

    /** The name of the {@link CachingProvider}, for frameworks that take one. */
    public String className() {
        return className;
    }

    /** The default manager of a new provider. {@code Caching} is not asked, because it would load every provider. */
    public CacheManager newManager() {
        try {
            return Class.forName(className)
                    .asSubclass(CachingProvider.class)
                    .getConstructor()
                    .newInstance()
                    .getCacheManager();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(label + " is not on the class path.", e);
        }
    }

    /** Makes a cache in one of this provider's managers, through the provider's own kind of configuration. */
    public <K, V> Cache<K, V> createCache(CacheManager manager, String name, CacheSpec<K, V> spec) {
        if (spec.plain && this != CACHE2K) {
            return manager.createCache(name, new MutableConfiguration<K, V>());
        }
        return switch (this) {
            case LARDER -> manager.createCache(name, LarderSetup.configuration(spec));
            case CACHE2K -> manager.createCache(name, Cache2kSetup.configuration(spec));
            case CAFFEINE -> manager.createCache(name, CaffeineSetup.configuration(spec));
            case EHCACHE -> EhcacheSetup.create(manager, name, spec);
        };
    }
}
