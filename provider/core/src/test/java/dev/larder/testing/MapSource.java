package dev.larder.testing;

import dev.larder.LarderConfiguration;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/** A loader and writer over a map, which records its calls and has hooks that may block or throw. */
public final class MapSource<K, V> implements CacheLoader<K, V>, CacheWriter<K, V>, Closeable {
    private final Map<K, V> data = new ConcurrentHashMap<>();
    private final Queue<String> calls = new ConcurrentLinkedQueue<>();
    private final Queue<K> loadedKeys = new ConcurrentLinkedQueue<>();
    private final AtomicInteger writes = new AtomicInteger();
    private final AtomicInteger closes = new AtomicInteger();
    private volatile Consumer<K> afterRead = key -> {};
    private volatile Consumer<K> beforeChange = key -> {};

    public LarderConfiguration<K, V> readThrough(LarderConfiguration<K, V> configuration) {
        return configuration.setCacheLoaderFactory(() -> this).setReadThrough(true);
    }

    public LarderConfiguration<K, V> writeThrough(LarderConfiguration<K, V> configuration) {
        return configuration.setCacheWriterFactory(() -> this).setWriteThrough(true);
    }

    public LarderConfiguration<K, V> readAndWriteThrough(LarderConfiguration<K, V> configuration) {
        return readThrough(writeThrough(configuration));
    }

    /** The live contents. */
    public Map<K, V> data() {
        return data;
    }

    public MapSource<K, V> with(K key, V value) {
        data.put(key, value);
        return this;
    }

    /** The hook runs for each loaded key after its value was read, so a hook that blocks holds an ageing value. */
    public MapSource<K, V> onLoad(Consumer<K> hook) {
        afterRead = hook;
        return this;
    }

    /** The hook runs for each written or deleted key before the map changes. */
    public MapSource<K, V> onChange(Consumer<K> hook) {
        beforeChange = hook;
        return this;
    }

    /** The names of the methods called so far, such as "load" and "writeAll". */
    public List<String> calls() {
        return new ArrayList<>(calls);
    }

    /** Every key asked for so far, by load or loadAll, with repeats. */
    public List<K> loadedKeys() {
        return new ArrayList<>(loadedKeys);
    }

    /** How many entries were written so far, by write or writeAll. */
    public int writes() {
        return writes.get();
    }

    public void forgetCalls() {
        writes.set(0);
        calls.clear();
        loadedKeys.clear();
    }

    public int closes() {
        return closes.get();
    }

    @Override
    public V load(K key) {
        calls.add("load");
        return read(key);
    }

    /** A key that the map lacks is in the result with a null value. */
    @Override
    public Map<K, V> loadAll(Iterable<? extends K> keys) {
        calls.add("loadAll");
        Map<K, V> found = new HashMap<>();
        keys.forEach(key -> found.put(key, read(key)));
        return found;
    }

    @Override
    public void write(Cache.Entry<? extends K, ? extends V> entry) {
        calls.add("write");
        store(entry);
    }

    @Override
    public void writeAll(Collection<Cache.Entry<? extends K, ? extends V>> entries) {
        calls.add("writeAll");
        drain(entries, this::store);
    }

    @Override
    public void delete(Object key) {
        calls.add("delete");
        drop(key);
    }

    @Override
    public void deleteAll(Collection<?> keys) {
        calls.add("deleteAll");
        drain(keys, this::drop);
    }

    @Override
    public void close() {
        closes.incrementAndGet();
    }

    private V read(K key) {
        loadedKeys.add(key);
        V value = data.get(key);
        afterRead.accept(key);
        return value;
    }

    private void store(Cache.Entry<? extends K, ? extends V> entry) {
        beforeChange.accept(entry.getKey());
        writes.incrementAndGet();
        data.put(entry.getKey(), entry.getValue());
    }

    @SuppressWarnings("unchecked") // The cache deletes only its own keys.
    private void drop(Object key) {
        beforeChange.accept((K) key);
        data.remove(key);
    }

    /** Takes each success out of the collection, so that after a throw it holds what was not done. */
    private static <T> void drain(Collection<T> work, Consumer<T> action) {
        for (Iterator<T> items = work.iterator(); items.hasNext(); ) {
            action.accept(items.next());
            items.remove();
        }
    }
}
