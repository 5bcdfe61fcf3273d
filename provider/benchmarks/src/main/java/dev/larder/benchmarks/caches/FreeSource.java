package dev.larder.benchmarks.caches;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.ehcache.spi.loaderwriter.CacheLoaderWriter;
import org.jspecify.annotations.Nullable;

/** A loader and writer that does no work, so that a row shows the provider's share alone. */
final class FreeSource<K, V> implements CacheLoader<K, V>, CacheWriter<K, V> {
    private final @Nullable V value;

    FreeSource(@Nullable V value) {
        this.value = value;
    }

    @Override
    public @Nullable V load(K key) {
        return value;
    }

    @Override
    public Map<K, V> loadAll(Iterable<? extends K> keys) {
        Map<K, V> loaded = new HashMap<>();
        if (value != null) {
            for (K key : keys) {
                loaded.put(key, value);
            }
        }
        return loaded;
    }

    @Override
    public void write(Cache.Entry<? extends K, ? extends V> entry) {}

    @Override
    public void writeAll(Collection<Cache.Entry<? extends K, ? extends V>> entries) {
        entries.clear();
    }

    @Override
    public void delete(Object key) {}

    @Override
    public void deleteAll(Collection<?> keys) {
        keys.clear();
    }

    CacheLoaderWriter<K, V> forEhcache() {
        return new CacheLoaderWriter<>() {
            @Override
            public @Nullable V load(K key) {
                return value;
            }

            @Override
            public void write(K key, V written) {}

            @Override
            public void delete(K key) {}
        };
    }
}
