package dev.larder.internal.jcache;

import dev.larder.CacheMetrics;
import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.RequestOptions;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.support.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/** The cache that users hold. It checks arguments, hands each call to its rule, and sees to the life cycle. */
final class StandardCache<K, V> implements LarderCache<K, V> {
    private final Manager manager;
    private final String name;

    /** As at creation, without the listeners. Never handed out. */
    private final LarderConfiguration<K, V> configuration;

    private final Parts<K, V> parts;
    private final Guard<K, V> guard;
    private final Operations<K, V> operations;
    private final Reads<K, V> reads;
    private final Writes<K, V> writes;
    private final Beans beans;
    private volatile boolean managementEnabled;

    StandardCache(Manager manager, String name, LarderConfiguration<K, V> configuration, Stores stores) {
        this.manager = manager;
        this.name = name;
        this.configuration = configuration;
        parts = new Parts<>(this, name, configuration, stores, manager.getClassLoader());
        guard = parts.guard;
        operations = new Operations<>(parts, configuration.isEvictionEnabled(), manager.getClassLoader());
        reads = operations.reads;
        writes = operations.writes;
        beans = new Beans(guard, manager.getURI(), name);
        try {
            List<CacheEntryListenerConfiguration<K, V>> listeners = new ArrayList<>();
            configuration.getCacheEntryListenerConfigurations().forEach(listeners::add);
            for (CacheEntryListenerConfiguration<K, V> listener : listeners) {
                configuration.removeCacheEntryListenerConfiguration(listener);
                registerCacheEntryListener(listener);
            }
            enableStatistics(configuration.isStatisticsEnabled());
            enableManagement(configuration.isManagementEnabled());
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    @Override
    public @Nullable V get(K key) {
        return reads.get(key);
    }

    @Override
    public @Nullable V get(K key, Duration maxStaleness) {
        guard.checkKey(key);
        return reads.get(key, Arguments.saturatedNanos(Arguments.staleness(maxStaleness)), Snapshot.ANY_VERSION, null);
    }

    @Override
    public Map<K, V> getAll(Set<? extends K> keys) {
        return reads.getAll(guard.checkKeys(keys), Freshness.ANY);
    }

    @Override
    public @Nullable LarderEntry<K, V> getEntry(K key) {
        guard.checkKey(key);
        return reads.getEntry(key);
    }

    @Override
    public boolean containsKey(K key) {
        guard.checkKey(key);
        return reads.contains(key);
    }

    @Override
    public void loadAll(Set<? extends K> keys, boolean replaceExisting, @Nullable CompletionListener completion) {
        operations.preloading.start(guard.checkKeys(keys), replaceExisting, completion);
    }

    @Override
    public void put(K key, V value) {
        guard.checkEntry(key, value);
        writes.put(key, value, Commit.POLICY);
    }

    @Override
    public void put(K key, V value, Duration timeout) {
        guard.checkEntry(key, value);
        writes.put(key, value, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public @Nullable V getAndPut(K key, V value) {
        guard.checkEntry(key, value);
        return writes.getAndPut(key, value);
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        operations.bulkWrites.putAll(entries, false);
    }

    @Override
    public boolean putIfAbsent(K key, V value) {
        guard.checkEntry(key, value);
        return writes.putIfAbsent(key, value, Commit.POLICY);
    }

    @Override
    public boolean putIfAbsent(K key, V value, Duration timeout) {
        guard.checkEntry(key, value);
        return writes.putIfAbsent(key, value, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public boolean resetTimeout(K key, Duration timeout) {
        guard.checkKey(key);
        return writes.resetTimeout(key, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public boolean remove(K key) {
        guard.checkKey(key);
        return writes.remove(key);
    }

    @Override
    public boolean remove(K key, V oldValue) {
        guard.checkKey(key);
        return writes.remove(key, Arguments.present(oldValue, "oldValue"));
    }

    @Override
    public boolean removeIfVersion(K key, long version) {
        guard.checkKey(key);
        return writes.removeIfVersion(key, version);
    }

    @Override
    public @Nullable V getAndRemove(K key) {
        guard.checkKey(key);
        return writes.getAndRemove(key);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        guard.checkEntry(key, newValue);
        return writes.replace(key, Arguments.present(oldValue, "oldValue"), newValue);
    }

    @Override
    public boolean replace(K key, V value) {
        guard.checkEntry(key, value);
        return writes.replace(key, value);
    }

    @Override
    public boolean replaceIfVersion(K key, long version, V value) {
        guard.checkEntry(key, value);
        return writes.replaceIfVersion(key, version, value);
    }

    @Override
    public @Nullable V getAndReplace(K key, V value) {
        guard.checkEntry(key, value);
        return writes.getAndReplace(key, value);
    }

    @Override
    public void removeAll(Set<? extends K> keys) {
        operations.bulkWrites.removeAll(guard.checkKeys(keys));
    }

    @Override
    public void removeAll() {
        guard.checkOpen();
        operations.bulkWrites.removeAll();
    }

    @Override
    public void clear() {
        guard.checkOpen();
        parts.loads.overtakeAll();
        guard.run(parts.store::clear);
    }

    @Override
    public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... arguments) {
        guard.checkKey(key);
        return operations.processing.invoke(key, Arguments.present(processor, "entryProcessor"), arguments);
    }

    @Override
    public <T> Map<K, EntryProcessorResult<T>> invokeAll(
            Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... arguments) {
        return operations.processing.invokeAll(
                guard.checkKeys(keys), Arguments.present(processor, "entryProcessor"), arguments);
    }

    @Override
    public @Nullable EntryLock<V> getAndLock(K key, Duration lease) {
        guard.checkKey(key);
        return operations.locks.getAndLock(key, Arguments.positiveNanos(lease, "lease"));
    }

    @Override
    public EntryLock<V> lock(K key, Duration lease, Duration wait) {
        guard.checkKey(key);
        return operations.locks.lock(
                key,
                Arguments.positiveNanos(lease, "lease"),
                Arguments.saturatedNanos(Arguments.notNegative(wait, "wait")));
    }

    @Override
    public CacheView<K, V> with(RequestOptions options) {
        guard.checkOpen();
        return new View<>(operations, Arguments.present(options, "options"));
    }

    @Override
    public Iterator<Cache.Entry<K, V>> iterator() {
        guard.checkOpen();
        return new EntryIterator<>(parts, writes);
    }

    @Override
    public CacheMetrics metrics() {
        guard.checkOpen();
        return MetricsSnapshot.of(parts.statistics, guard.translating(parts.store::usage));
    }

    @Override
    public void registerCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
        guard.checkOpen();
        guard.run(() -> parts.events.register(Arguments.present(listener, "listener configuration")));
    }

    @Override
    public void deregisterCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
        guard.checkOpen();
        guard.run(() -> parts.events.deregister(Arguments.present(listener, "listener configuration")));
    }

    @Override
    public <C extends Configuration<K, V>> C getConfiguration(Class<C> type) {
        return Unwrapping.as(type, currentConfiguration(), LarderConfiguration.class);
    }

    private LarderConfiguration<K, V> currentConfiguration() {
        LarderConfiguration<K, V> copy = new LarderConfiguration<>(configuration)
                .setStatisticsEnabled(parts.statistics.isEnabled())
                .setManagementEnabled(managementEnabled);
        parts.events.configurations().forEach(copy::addCacheEntryListenerConfiguration);
        return copy;
    }

    void checkTypes(Class<K> keyType, Class<V> valueType) {
        guard.checkDeclaredTypes(keyType, valueType);
    }

    synchronized void enableStatistics(boolean enabled) {
        parts.statistics.setEnabled(enabled);
        reads.review();
        if (enabled) {
            beans.register(Beans.Kind.STATISTICS, parts.statistics);
            beans.register(Beans.Kind.METRICS, new MetricsBean(this::metrics));
        } else {
            beans.unregister(Beans.Kind.STATISTICS);
            beans.unregister(Beans.Kind.METRICS);
        }
    }

    synchronized void enableManagement(boolean enabled) {
        managementEnabled = enabled;
        if (enabled) {
            beans.register(Beans.Kind.CONFIGURATION, new ConfigurationBean(this::currentConfiguration));
        } else {
            beans.unregister(Beans.Kind.CONFIGURATION);
        }
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public CacheManager getCacheManager() {
        return manager;
    }

    @Override
    public void close() {
        close(false);
    }

    void destroy() {
        close(true);
    }

    private void close(boolean destroy) {
        if (!guard.close()) {
            return;
        }
        try {
            reads.review();
            // The beans go before the name is free, so that a successor gets the standard names.
            beans.unregisterAll();
            manager.forget(this);
            parts.loads.overtakeAll();
            guard.run(() -> parts.store.close(destroy));
        } finally {
            parts.events.close();
            parts.resources.closeAll();
        }
    }

    @Override
    public boolean isClosed() {
        return guard.isClosed();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return Unwrapping.as(type, this, LarderCache.class);
    }

    @Override
    public String toString() {
        return "LarderCache[" + name + "]";
    }
}
