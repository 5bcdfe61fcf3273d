package dev.larder.internal.jcache;

import dev.larder.CacheMetrics;
import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.RequestOptions;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Unwrapping;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.jcache.stats.Beans;
import dev.larder.internal.jcache.stats.ConfigurationBean;
import dev.larder.internal.jcache.stats.MetricsBean;
import dev.larder.internal.jcache.stats.MetricsSnapshot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.support.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.integration.CompletionListener;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorResult;
import org.jspecify.annotations.Nullable;

/** The cache that users hold. It checks arguments, hands each call to its rule, and sees to the life cycle. */
public final class StandardCache<K, V> implements LarderCache<K, V> {
    private final CacheManager manager;
    private final String name;

    /** As at creation, without the listeners. Never handed out. Its own monitor guards the bounds, which change. */
    private final LarderConfiguration<K, V> configuration;

    private final CacheContext<K, V> context;
    private final Checks<K, V> checks;
    private final Consumer<StandardCache<?, ?>> onClose;
    private final Reads<K, V> reads;
    private final Writes<K, V> writes;
    private final BulkWrites<K, V> bulkWrites;
    private final Processing<K, V> processing;
    private final Preloading<K, V> preloading;
    private final Locks<K, V> locks;
    private final Beans beans;
    private volatile boolean managementEnabled;
    private volatile @Nullable AsyncView<K, V> async;

    public StandardCache(
            CacheManager manager,
            String name,
            LarderConfiguration<K, V> configuration,
            StoreChoice store,
            Consumer<StandardCache<?, ?>> onClose) {
        this.onClose = onClose;
        this.manager = manager;
        this.name = name;
        this.configuration = configuration;
        context = new CacheContext<>(this, name, configuration, store, manager.getClassLoader());
        checks = context.checks;
        reads = new Reads<>(context);
        writes = new Writes<>(context);
        bulkWrites = new BulkWrites<>(context);
        processing = new Processing<>(context);
        preloading = new Preloading<>(context);
        locks = new Locks<>(context);
        beans = new Beans(checks, manager.getURI(), name);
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
        checks.checkKey(key);
        long maxAge = Arguments.saturatedNanos(Arguments.staleness(maxStaleness));
        V value = reads.hit(key, maxAge, Snapshot.ANY_VERSION, context.readThrough != null, true);
        return value != null ? value : reads.misses.serve(key, Freshness.youngerThan(maxAge), context.readThrough);
    }

    @Override
    public @Nullable V get(K key, Function<? super K, ? extends @Nullable V> source) {
        checks.checkOpen();
        Arguments.present(source, "source");
        V value = reads.hit(key, true, true);
        return value != null ? value : reads.misses.serve(key, Freshness.ANY, Source.ofFunction(source));
    }

    @Override
    public Map<K, V> getAll(Set<? extends K> keys) {
        return reads.getAll(checks.checkKeys(keys), Freshness.ANY);
    }

    @Override
    public @Nullable LarderEntry<K, V> getEntry(K key) {
        checks.checkKey(key);
        return reads.getEntry(key);
    }

    @Override
    public boolean containsKey(K key) {
        checks.checkKey(key);
        return reads.contains(key);
    }

    @Override
    public void loadAll(Set<? extends K> keys, boolean replaceExisting, @Nullable CompletionListener completion) {
        preloading.start(checks.checkKeys(keys), replaceExisting, completion);
    }

    @Override
    public void put(K key, V value) {
        checks.checkEntry(key, value);
        writes.put(key, value, ExpiryRules.BY_POLICY);
    }

    @Override
    public void put(K key, V value, Duration timeout) {
        checks.checkEntry(key, value);
        writes.put(key, value, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public @Nullable V getAndPut(K key, V value) {
        checks.checkEntry(key, value);
        return writes.getAndPut(key, value);
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        bulkWrites.putAll(entries, false);
    }

    @Override
    public boolean putIfAbsent(K key, V value) {
        checks.checkEntry(key, value);
        return writes.putIfAbsent(key, value, ExpiryRules.BY_POLICY);
    }

    @Override
    public boolean putIfAbsent(K key, V value, Duration timeout) {
        checks.checkEntry(key, value);
        return writes.putIfAbsent(key, value, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public boolean resetTimeout(K key, Duration timeout) {
        checks.checkKey(key);
        return writes.resetTimeout(key, Arguments.positiveNanos(timeout, "timeout"));
    }

    @Override
    public boolean remove(K key) {
        checks.checkKey(key);
        return writes.remove(key);
    }

    @Override
    public boolean remove(K key, V oldValue) {
        checks.checkKey(key);
        return writes.remove(key, Arguments.present(oldValue, "oldValue"));
    }

    @Override
    public boolean removeIfVersion(K key, long version) {
        checks.checkKey(key);
        return writes.removeIfVersion(key, version);
    }

    @Override
    public @Nullable V getAndRemove(K key) {
        checks.checkKey(key);
        return writes.getAndRemove(key);
    }

    @Override
    public boolean replace(K key, V oldValue, V newValue) {
        checks.checkEntry(key, newValue);
        return writes.replace(key, Arguments.present(oldValue, "oldValue"), newValue);
    }

    @Override
    public boolean replace(K key, V value) {
        checks.checkEntry(key, value);
        return writes.replace(key, value);
    }

    @Override
    public boolean replaceIfVersion(K key, long version, V value) {
        checks.checkEntry(key, value);
        return writes.replaceIfVersion(key, version, value);
    }

    @Override
    public @Nullable V getAndReplace(K key, V value) {
        checks.checkEntry(key, value);
        return writes.getAndReplace(key, value);
    }

    @Override
    public void removeAll(Set<? extends K> keys) {
        bulkWrites.removeAll(checks.checkKeys(keys));
    }

    @Override
    public void removeAll() {
        checks.checkOpen();
        bulkWrites.removeAll();
    }

    @Override
    public void clear() {
        checks.checkOpen();
        bulkWrites.clear(true);
    }

    @Override
    public <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object... arguments) {
        checks.checkKey(key);
        return processing.invoke(key, Arguments.present(processor, "entryProcessor"), arguments);
    }

    @Override
    public <T> Map<K, EntryProcessorResult<T>> invokeAll(
            Set<? extends K> keys, EntryProcessor<K, V, T> processor, Object... arguments) {
        return processing.invokeAll(checks.checkKeys(keys), Arguments.present(processor, "entryProcessor"), arguments);
    }

    @Override
    public @Nullable EntryLock<V> getAndLock(K key, Duration lease) {
        checks.checkKey(key);
        return locks.getAndLock(key, Arguments.positiveNanos(lease, "lease"));
    }

    @Override
    public EntryLock<V> lock(K key, Duration lease, Duration wait) {
        checks.checkKey(key);
        return locks.lock(
                key,
                Arguments.positiveNanos(lease, "lease"),
                Arguments.saturatedNanos(Arguments.notNegative(wait, "wait")));
    }

    @Override
    public CacheView<K, V> with(RequestOptions options) {
        checks.checkOpen();
        return new View<>(context, reads, writes, bulkWrites, Arguments.present(options, "options"));
    }

    @Override
    public Iterator<Cache.Entry<K, V>> iterator() {
        checks.checkOpen();
        return new EntryIterator<>(context, writes);
    }

    @Override
    public CacheMetrics metrics() {
        checks.checkOpen();
        return MetricsSnapshot.of(
                context.statistics, checks.translating(context.store.space()::usage), context.failingEntries());
    }

    @Override
    public CompletableFuture<@Nullable V> getStaged(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
        return async().getOnThisThread(key, source);
    }

    @Override
    public AsyncView<K, V> async() {
        checks.checkOpen();
        AsyncView<K, V> made = async;
        return made != null ? made : makeAsync();
    }

    private synchronized AsyncView<K, V> makeAsync() {
        if (async == null) {
            async = new AsyncView<>(context, reads, writes);
        }
        return async;
    }

    @Override
    public void invalidateQueries(String tag) {
        checks.checkOpen();
        Arguments.present(tag, "tag");
        checks.run(() -> context.store.history().invalidate(tag));
    }

    @Override
    public void invalidateQueries() {
        checks.checkOpen();
        checks.run(() -> context.store.history().invalidate(null));
    }

    @Override
    public void setMaxEntries(long maxEntries) {
        checks.checkOpen();
        Arguments.positive(maxEntries, "maxEntries");
        checks.run(() -> context.store.space().setMaxEntries(maxEntries));
        synchronized (configuration) {
            configuration.setMaxEntries(maxEntries);
        }
    }

    @Override
    public void setMaxBytes(long maxBytes) {
        checks.checkOpen();
        Arguments.positive(maxBytes, "maxBytes");
        if (context.onHeap) {
            context.values.startWeighing();
        }
        checks.run(() -> context.store.space().setMaxBytes(maxBytes));
        synchronized (configuration) {
            configuration.setMaxBytes(maxBytes);
        }
    }

    @Override
    public void cleanUp() {
        checks.checkOpen();
        context.cleanUp();
    }

    @Override
    public void registerCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
        checks.checkOpen();
        checks.run(() -> context.events.register(Arguments.present(listener, "listener configuration")));
    }

    @Override
    public void deregisterCacheEntryListener(CacheEntryListenerConfiguration<K, V> listener) {
        checks.checkOpen();
        checks.run(() -> context.events.deregister(Arguments.present(listener, "listener configuration")));
    }

    @Override
    public <C extends Configuration<K, V>> C getConfiguration(Class<C> type) {
        return Unwrapping.as(type, currentConfiguration(), LarderConfiguration.class);
    }

    private LarderConfiguration<K, V> currentConfiguration() {
        LarderConfiguration<K, V> copy;
        synchronized (configuration) {
            copy = new LarderConfiguration<>(configuration);
        }
        copy.setStatisticsEnabled(context.statistics.isEnabled()).setManagementEnabled(managementEnabled);
        context.events.configurations().forEach(copy::addCacheEntryListenerConfiguration);
        return copy;
    }

    public void checkTypes(Class<K> keyType, Class<V> valueType) {
        checks.checkDeclaredTypes(keyType, valueType);
    }

    public synchronized void enableStatistics(boolean enabled) {
        context.statistics.setEnabled(enabled);
        reads.review();
        if (enabled) {
            beans.register(Beans.Kind.STATISTICS, context.statistics);

        } else {
            beans.unregister(Beans.Kind.STATISTICS);
        }
        reviewMetricsBean();
    }

    public synchronized void enableManagement(boolean enabled) {
        managementEnabled = enabled;
        if (enabled) {
            beans.register(Beans.Kind.CONFIGURATION, new ConfigurationBean(this::currentConfiguration));
        } else {
            beans.unregister(Beans.Kind.CONFIGURATION);
        }
        reviewMetricsBean();
    }

    private void reviewMetricsBean() {
        if (managementEnabled || context.statistics.isEnabled()) {
            beans.register(Beans.Kind.METRICS, new MetricsBean(this, this::currentConfiguration));
        } else {
            beans.unregister(Beans.Kind.METRICS);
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

    public void destroy() {
        close(true);
    }

    private void close(boolean destroy) {
        if (!checks.close()) {
            return;
        }
        try {
            reads.review();
            // The beans go before the name is free, so that a successor gets the standard names.
            beans.unregisterAll();
            onClose.accept(this);
        } finally {
            context.close(destroy);
        }
    }

    @Override
    public boolean isClosed() {
        return checks.isClosed();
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
