package dev.larder.internal.jcache;

import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.internal.config.ManagerSettings;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.Log;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/** The caches of one URI and class loader. Look-ups take no lock, so listeners may make them at any time. */
final class Manager implements LarderCacheManager {
    private final CachingProvider provider;
    private final URI uri;
    private final ClassLoader loader;
    private final Properties properties;
    private final Consumer<Manager> onClose;
    private final ManagerSettings settings;
    private final Stores stores;

    /** Guards creation, {@link #closed} and {@link #observers}. */
    private final ReentrantLock lock = new ReentrantLock();

    private final ConcurrentMap<String, StandardCache<?, ?>> caches = new ConcurrentHashMap<>();
    private final List<CacheObserver> observers = new CopyOnWriteArrayList<>();

    /** Declared caches that nobody has asked for yet. Spring Boot creates those without looking first. */
    private final Set<String> unclaimed = ConcurrentHashMap.newKeySet();

    private volatile boolean started;
    private volatile boolean closed;

    Manager(CachingProvider provider, URI uri, ClassLoader loader, Properties properties, Consumer<Manager> onClose) {
        this.provider = provider;
        this.uri = uri;
        this.loader = loader;
        this.properties = (Properties) properties.clone();
        this.onClose = onClose;
        settings = ManagerSettings.load(uri, loader, this.properties);
        stores = new Stores(settings, loader);
    }

    /** Creates the declared caches, so that they are listed before their first use. */
    void start() {
        try {
            for (String name : settings.declaredCaches()) {
                create(name, null);
                unclaimed.add(name);
            }
            started = true;
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    boolean serves(URI wantedUri, ClassLoader wantedLoader) {
        return !closed && loader == wantedLoader && uri.equals(wantedUri) && !(started && settings.separateManagers());
    }

    @Override
    public CachingProvider getCachingProvider() {
        return provider;
    }

    @Override
    public URI getURI() {
        return uri;
    }

    @Override
    public ClassLoader getClassLoader() {
        return loader;
    }

    @Override
    public Properties getProperties() {
        return properties;
    }

    @Override
    public <K, V, C extends Configuration<K, V>> Cache<K, V> createCache(String name, C configuration) {
        checkOpen(name);
        CompleteConfiguration<K, V> complete = complete(Arguments.present(configuration, "configuration"));
        lock.lock();
        try {
            StandardCache<?, ?> existing = caches.get(name);
            if (existing != null) {
                // Resolved first, so that a configuration that is refused costs nothing.
                settings.resolve(name, complete);
                if (!unclaimed.remove(name)) {
                    throw new CacheException(
                            "Cache \"" + name + "\" already exists. Use getCache, or destroy it first.");
                }
                existing.close();
            }
            return create(name, complete);
        } finally {
            lock.unlock();
        }
    }

    private static <K, V> CompleteConfiguration<K, V> complete(Configuration<K, V> configuration) {
        return configuration instanceof CompleteConfiguration<K, V> complete
                ? complete
                : new MutableConfiguration<K, V>()
                        .setTypes(configuration.getKeyType(), configuration.getValueType())
                        .setStoreByValue(configuration.isStoreByValue());
    }

    private <K, V> StandardCache<K, V> create(String name, @Nullable CompleteConfiguration<K, V> fromCode) {
        checkOpen(name);
        StandardCache<K, V> cache = new StandardCache<>(this, name, settings.resolve(name, fromCode), stores);
        caches.put(name, cache);
        observers.forEach(observer -> tell(cache, observer::opened));
        return cache;
    }

    /** Called by a cache as it closes. */
    void forget(StandardCache<?, ?> cache) {
        if (caches.remove(cache.getName(), cache)) {
            observers.forEach(observer -> tell(cache, observer::closed));
        }
    }

    private static void tell(LarderCache<?, ?> cache, Consumer<LarderCache<?, ?>> observer) {
        try {
            observer.accept(cache);
        } catch (RuntimeException failure) {
            Log.warn("An observer of cache \"" + cache.getName() + "\" failed.", failure);
        }
    }

    @Override
    public <K, V> @Nullable Cache<K, V> getCache(String name, Class<K> keyType, Class<V> valueType) {
        checkOpen(name);
        Arguments.present(keyType, "keyType");
        Arguments.present(valueType, "valueType");
        StandardCache<K, V> cache = find(name, new MutableConfiguration<K, V>().setTypes(keyType, valueType));
        if (cache != null) {
            cache.checkTypes(keyType, valueType);
        }
        return cache;
    }

    @Override
    public <K, V> @Nullable Cache<K, V> getCache(String name) {
        checkOpen(name);
        return find(name, null);
    }

    @SuppressWarnings("unchecked") // JCache leaves the types of an untyped look-up to its caller.
    private <K, V> @Nullable StandardCache<K, V> find(String name, @Nullable CompleteConfiguration<K, V> ifMissing) {
        StandardCache<?, ?> cache = caches.get(name);
        if (cache != null && !cache.isClosed() && !unclaimed.contains(name)) {
            return (StandardCache<K, V>) cache;
        }
        if (cache == null
                && !settings.createsMissingCaches()
                && !settings.declaredCaches().contains(name)) {
            return null;
        }
        lock.lock();
        try {
            unclaimed.remove(name);
            cache = caches.get(name);
            if (cache != null && !cache.isClosed()) {
                return (StandardCache<K, V>) cache;
            }
            return settings.createsMissingCaches() ? create(name, ifMissing) : null;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public Iterable<String> getCacheNames() {
        checkOpen();
        return caches.keySet().stream().sorted().toList();
    }

    @Override
    public void destroyCache(String name) {
        withCache(name, StandardCache::destroy);
    }

    @Override
    public void enableManagement(String name, boolean enabled) {
        withCache(name, cache -> cache.enableManagement(enabled));
    }

    @Override
    public void enableStatistics(String name, boolean enabled) {
        withCache(name, cache -> cache.enableStatistics(enabled));
    }

    private void withCache(String name, Consumer<StandardCache<?, ?>> action) {
        checkOpen(name);
        unclaimed.remove(name);
        StandardCache<?, ?> cache = caches.get(name);
        if (cache != null) {
            action.accept(cache);
        }
    }

    @Override
    public void addObserver(CacheObserver observer) {
        Arguments.present(observer, "observer");
        lock.lock();
        try {
            checkOpen();
            observers.add(observer);
            caches.values().forEach(cache -> tell(cache, observer::opened));
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void removeObserver(CacheObserver observer) {
        observers.remove(observer);
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
        } finally {
            lock.unlock();
        }
        onClose.accept(this);
        for (StandardCache<?, ?> cache : caches.values()) {
            try {
                cache.close();
            } catch (RuntimeException failure) {
                Log.warn("Cache \"" + cache.getName() + "\" failed to close.", failure);
            }
        }
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return Unwrapping.as(type, this, LarderCacheManager.class);
    }

    private void checkOpen(String name) {
        checkOpen();
        Arguments.present(name, "cacheName");
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("This cache manager is closed. Get a new one from the provider.");
        }
    }
}
