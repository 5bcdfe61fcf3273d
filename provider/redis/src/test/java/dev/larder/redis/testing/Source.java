package dev.larder.redis.testing;

import dev.larder.LarderConfiguration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** The system of record behind a test's caches. */
public final class Source<K, V> implements CacheLoader<K, V>, CacheWriter<K, V> {
    public final Map<K, V> rows = new ConcurrentHashMap<>();
    public final AtomicInteger loads = new AtomicInteger();
    public final AtomicInteger writes = new AtomicInteger();

    /** Runs after a row was read, and before the cache has it. */
    public volatile Runnable afterLoad = () -> {};

    public volatile Runnable beforeWrite = () -> {};

    public LarderConfiguration<K, V> behind(LarderConfiguration<K, V> configuration) {
        return configuration
                .setCacheLoaderFactory(() -> this)
                .setReadThrough(true)
                .setCacheWriterFactory(() -> this)
                .setWriteThrough(true);
    }

    @Override
    public V load(K key) {
        loads.incrementAndGet();
        V row = rows.get(key);
        afterLoad.run();
        return row;
    }

    @Override
    public Map<K, V> loadAll(Iterable<? extends K> keys) {
        Map<K, V> found = new HashMap<>();
        keys.forEach(key -> found.put(key, load(key)));
        return found;
    }

    @Override
    public void write(Cache.Entry<? extends K, ? extends V> entry) {
        beforeWrite.run();
        writes.incrementAndGet();
        rows.put(entry.getKey(), entry.getValue());
    }

    @Override
    public void writeAll(Collection<Cache.Entry<? extends K, ? extends V>> entries) {
        entries.forEach(this::write);
        entries.clear();
    }

    @Override
    public void delete(Object key) {
        rows.remove(key);
    }

    @Override
    public void deleteAll(Collection<?> keys) {
        keys.forEach(this::delete);
        keys.clear();
    }
}
