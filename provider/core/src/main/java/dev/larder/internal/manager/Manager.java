package dev.larder.internal.manager;

import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import dev.larder.LarderConfiguration;
import dev.larder.internal.config.ManagerSettings;
import dev.larder.internal.jcache.StandardCache;
import dev.larder.internal.jcache.boundary.Unwrapping;
import dev.larder.internal.manager.NameLocks.NameLock;
import dev.larder.internal.support.Arguments;
import dev.larder.internal.support.Log;
import java.net.URI;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/**
 * The caches of one URI and class loader. Finding an open cache takes no lock, so listeners may do that at any time.
 *
 * <p>Factories and observers run under the lock of their cache's name, and under no lock that two names share.
 */
final class Manager implements LarderCacheManager {
    private final CachingProvider provider;
    private final URI uri;
    private final ClassLoader loader;
    private final Properties properties;
    private final Consumer<Manager> onClose;
    private final ManagerSettings settings;
    private final Stores stores;

    private final NameLocks nameLocks = new NameLocks();

    /** Orders a new cache, a new observer and the manager's close, so that each sees the others or is seen by them. */
    private final Object lock = new Object();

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
                createDeclared(name);
            }
            started = true;
        } catch (RuntimeException | Error failure) {
            close();
            throw failure;
        }
    }

    private void createDeclared(String name) {
        NameLock nameLock = nameLocks.take(name);
        try {
            // The factory of an earlier cache may have made it.
            if (nameLock.isHeld() && !caches.containsKey(name)) {
                createUnclaimed(name);
            }
        } finally {
            nameLock.release();
        }
    }

    /** The caller has the name's lock. */
    private void createUnclaimed(String name) {
        create(name, null);
        unclaimed.add(name);
    }

    boolean isStarted() {
        return started;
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
        NameLock nameLock = nameLocks.take(name);
        try {
            if (!nameLock.isHeld()) {
                throw new CacheException("Cache \"" + name + "\" is being created by a call that waits for this one."
                        + " Do not create a cache from its own factories or observers.");
            }
            StandardCache<?, ?> existing = caches.get(name);
            if (existing != null) {
                // Resolved first, so that a configuration that is refused costs nothing.
                settings.resolve(name, complete);
                if (!unclaimed.contains(name)) {
                    throw new CacheException(
                            "Cache \"" + name + "\" already exists. Use getCache, or destroy it first.");
                }
                return replaceDeclared(existing, complete);
            }
            return create(name, complete);
        } finally {
            nameLock.release();
        }
    }

    /** If the new cache cannot be made, the declared one comes back. Nobody has used it, so nothing is lost. */
    private <K, V> Cache<K, V> replaceDeclared(StandardCache<?, ?> declared, CompleteConfiguration<K, V> fromCode) {
        declared.close();
        try {
            return create(declared.getName(), fromCode);
        } catch (RuntimeException failure) {
            try {
                createUnclaimed(declared.getName());
            } catch (RuntimeException again) {
                Log.warn("Cache \"" + declared.getName() + "\" could not be made again as it is declared.", again);
            }
            throw failure;
        }
    }

    private static <K, V> CompleteConfiguration<K, V> complete(Configuration<K, V> configuration) {
        return configuration instanceof CompleteConfiguration<K, V> complete
                ? complete
                : new MutableConfiguration<K, V>()
                        .setTypes(configuration.getKeyType(), configuration.getValueType())
                        .setStoreByValue(configuration.isStoreByValue());
    }

    /** The caller has the name's lock. */
    private <K, V> StandardCache<K, V> create(String name, @Nullable CompleteConfiguration<K, V> fromCode) {
        checkOpen();
        LarderConfiguration<K, V> configuration = settings.resolve(name, fromCode);
        StandardCache<K, V> cache =
                new StandardCache<>(this, name, configuration, stores.choose(name, configuration), this::forget);
        Iterator<CacheObserver> present = publish(cache);
        if (present == null) {
            cache.close();
            throw closedFailure();
        }
        while (present.hasNext()) {
            tell(cache, present.next()::opened);
        }
        return cache;
    }

    /** Gives the observers of this moment, or null if the manager closed while the cache was made. */
    private @Nullable Iterator<CacheObserver> publish(StandardCache<?, ?> cache) {
        synchronized (lock) {
            if (closed) {
                return null;
            }
            caches.put(cache.getName(), cache);
            return observers.iterator();
        }
    }

    /** Called by a cache as it closes. Under the name's lock, so that no other thread's successor is heard of first. */
    void forget(StandardCache<?, ?> cache) {
        String name = cache.getName();
        if (caches.get(name) != cache) {
            return;
        }
        NameLock nameLock = nameLocks.take(name);
        try {
            if (caches.remove(name, cache)) {
                unclaimed.remove(name);
                // An observer may answer by creating the successor.
                nameLock.lendOut();
                for (CacheObserver observer : observers) {
                    tell(cache, observer::closed);
                }
            }
        } finally {
            nameLock.release();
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
        StandardCache<K, V> cache = find(name, keyType, valueType);
        if (cache != null) {
            cache.checkTypes(keyType, valueType);
        }
        return cache;
    }

    @Override
    @SuppressWarnings("unchecked") // JCache leaves the types of an untyped look-up to its caller.
    public <K, V> @Nullable Cache<K, V> getCache(String name) {
        checkOpen(name);
        return (Cache<K, V>) find(name, Object.class, Object.class);
    }

    /** The types are for a cache that has to be created. */
    @SuppressWarnings("unchecked") // Callers check the types of a cache that exists.
    private <K, V> @Nullable StandardCache<K, V> find(String name, Class<K> keyType, Class<V> valueType) {
        StandardCache<?, ?> cache = caches.get(name);
        // In this order, because a cache that createCache replaces is closed before it stops being unclaimed.
        if (cache != null && !unclaimed.contains(name) && !cache.isClosed()) {
            return (StandardCache<K, V>) cache;
        }
        if (!settings.createsMissingCaches() && !settings.declaredCaches().contains(name)) {
            return null;
        }
        NameLock nameLock = nameLocks.take(name);
        try {
            unclaimed.remove(name);
            cache = caches.get(name);
            if (cache != null && !cache.isClosed()) {
                return (StandardCache<K, V>) cache;
            }
            if (!nameLock.isHeld() || !settings.createsMissingCaches()) {
                return null;
            }
            if (cache != null) {
                forget(cache);
            }
            return create(name, new MutableConfiguration<K, V>().setTypes(keyType, valueType));
        } finally {
            nameLock.release();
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
        List<StandardCache<?, ?>> present;
        synchronized (lock) {
            checkOpen();
            observers.add(observer);
            present = List.copyOf(caches.values());
        }
        for (StandardCache<?, ?> cache : present) {
            NameLock nameLock = nameLocks.take(cache.getName());
            try {
                if (caches.get(cache.getName()) == cache) {
                    tell(cache, observer::opened);
                }
            } finally {
                nameLock.release();
            }
        }
    }

    @Override
    public void removeObserver(CacheObserver observer) {
        observers.remove(observer);
    }

    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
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
            throw closedFailure();
        }
    }

    private static IllegalStateException closedFailure() {
        return new IllegalStateException("This cache manager is closed. Get a new one from the provider.");
    }
}
