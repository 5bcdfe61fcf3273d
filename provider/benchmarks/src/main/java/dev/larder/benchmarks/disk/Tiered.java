package dev.larder.benchmarks.disk;

import dev.larder.DiskSettings;
import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;
import org.ehcache.config.builders.CacheConfigurationBuilder;
import org.ehcache.config.builders.ResourcePoolsBuilder;
import org.ehcache.config.units.MemoryUnit;
import org.ehcache.core.config.DefaultConfiguration;
import org.ehcache.impl.config.persistence.DefaultPersistenceConfiguration;
import org.ehcache.jsr107.Eh107Configuration;
import org.ehcache.jsr107.EhcacheCachingProvider;

/** Persistent caches with a part in the heap, in a temporary directory. */
final class Tiered implements AutoCloseable {
    /** Several times the data, so that neither evicts. */
    private static final long DISK_BYTES = 4L << 30;

    private final Path directory;

    Tiered() throws IOException {
        directory = Files.createTempDirectory("larder-benchmark");
    }

    <V> Cache<Long, V> larder(Class<V> type, int heapEntries) {
        LarderConfiguration<Long, V> configuration =
                new LarderConfiguration<>(new MutableConfiguration<Long, V>().setTypes(Long.class, type));
        configuration.setMaxEntries(heapEntries).setDisk(DiskSettings.of(directory, DISK_BYTES));
        return new LarderCachingProvider().getCacheManager().createCache("tiered", configuration);
    }

    <V> Cache<Long, V> ehcache(Class<V> type, int heapEntries) {
        EhcacheCachingProvider provider = new EhcacheCachingProvider();
        DefaultConfiguration persistent = new DefaultConfiguration(
                provider.getDefaultClassLoader(), new DefaultPersistenceConfiguration(directory.toFile()));
        ResourcePoolsBuilder tiers = ResourcePoolsBuilder.heap(heapEntries).disk(DISK_BYTES, MemoryUnit.B, true);
        return provider.getCacheManager(provider.getDefaultURI(), persistent)
                .createCache(
                        "tiered",
                        Eh107Configuration.fromEhcacheCacheConfiguration(
                                CacheConfigurationBuilder.newCacheConfigurationBuilder(Long.class, type, tiers)));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
