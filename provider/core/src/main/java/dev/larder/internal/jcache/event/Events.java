package dev.larder.internal.jcache.event;

import dev.larder.internal.concurrent.KeyedQueue;
import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.FirstFailure;
import dev.larder.internal.jcache.boundary.Resources;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.store.Store;
import dev.larder.internal.support.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** A cache's listeners. Events are published while their key is held, which is what keeps them in order. */
public final class Events<K, V> {
    private final Cache<K, V> source;
    private final Checks<K, V> checks;
    private final Values<K, V> values;
    private final Resources resources;
    private final Store store;
    private final ClassLoader loader;

    /** Replaced, never changed, under this object's monitor. */
    private volatile List<Listener<K, V>> listeners = new ArrayList<>();

    // The same facts as in the list, cheaper to read on every write.
    private volatile boolean any;
    private boolean anyQueue;

    /** Null until first needed. Each list is touched only by the holder of its key. */
    private volatile @Nullable Map<Object, List<Runnable>> postponed;

    public Events(
            Cache<K, V> source,
            Checks<K, V> checks,
            Values<K, V> values,
            Resources resources,
            Store store,
            ClassLoader loader) {
        this.source = source;
        this.checks = checks;
        this.values = values;
        this.resources = resources;
        this.store = store;
        this.loader = loader;
    }

    public boolean any() {
        return any;
    }

    public List<CacheEntryListenerConfiguration<K, V>> configurations() {
        return listeners.stream().map(listener -> listener.configuration).toList();
    }

    public void register(CacheEntryListenerConfiguration<K, V> configuration) {
        checkNew(configuration);
        Listener<K, V> listener = new Listener<>(configuration, checks, resources, loader);
        try {
            synchronized (this) {
                checks.checkOpen();
                checkNew(configuration);
                List<Listener<K, V>> more = new ArrayList<>(listeners);
                more.add(listener);
                replace(more);
            }
        } catch (RuntimeException refused) {
            listener.close();
            throw refused;
        }
    }

    private void checkNew(CacheEntryListenerConfiguration<K, V> configuration) {
        if (indexOf(configuration) >= 0) {
            throw new IllegalArgumentException(
                    checks.about("already has a listener with this configuration. Deregister it first."));
        }
    }

    public void deregister(CacheEntryListenerConfiguration<K, V> configuration) {
        Listener<K, V> listener;
        synchronized (this) {
            int index = indexOf(configuration);
            if (index < 0) {
                return;
            }
            List<Listener<K, V>> fewer = new ArrayList<>(listeners);
            listener = fewer.remove(index);
            replace(fewer);
        }
        listener.close();
    }

    private int indexOf(CacheEntryListenerConfiguration<K, V> configuration) {
        List<Listener<K, V>> all = listeners;
        for (int i = 0; i < all.size(); i++) {
            if (configuration.equals(all.get(i).configuration)) {
                return i;
            }
        }
        return -1;
    }

    private void replace(List<Listener<K, V>> next) {
        boolean queues = false;
        boolean expiresSynchronously = false;
        for (Listener<K, V> listener : next) {
            queues |= listener.queue != null;
            expiresSynchronously |= listener.queue == null && listener.wants(EventType.EXPIRED);
        }
        store.setListening(!next.isEmpty(), expiresSynchronously);
        anyQueue = queues;
        listeners = next;
        any = !next.isEmpty();
    }

    /** Tells every listener, and then throws the first failure of a synchronous one. */
    public void publish(EventType type, Object key, Object value, @Nullable Object oldValue) {
        Map<Object, List<Runnable>> byKey = postponed;
        List<Runnable> waiting = byKey == null ? null : byKey.get(key);
        if (waiting != null) {
            waiting.add(() -> deliver(type, key, value, oldValue));
        } else {
            deliver(type, key, value, oldValue);
        }
    }

    /** Keeps the events of a key back until {@link #resume}. The caller holds the key until then. */
    public synchronized void postpone(Object key) {
        if (postponed == null) {
            postponed = new ConcurrentHashMap<>();
        }
        postponed.putIfAbsent(key, new ArrayList<>());
    }

    public void resume(Object key) {
        Map<Object, List<Runnable>> byKey = postponed;
        List<Runnable> waiting = byKey == null ? null : byKey.remove(key);
        if (waiting != null) {
            FirstFailure failure = new FirstFailure();
            waiting.forEach(failure::attempt);
            failure.throwIfAny();
        }
    }

    private void deliver(EventType type, Object key, Object value, @Nullable Object oldValue) {
        List<Listener<K, V>> all = listeners;
        FirstFailure failure = null;
        for (int i = 0; i < all.size(); i++) {
            Listener<K, V> listener = all.get(i);
            if (listener.wants(type)) {
                try {
                    Event<K, V> event = new Event<>(source, type, values, values.copyKey(key), value, oldValue);
                    if (listener.queue == null) {
                        listener.deliver(event);
                    } else {
                        listener.queue.add(values.copyKey(key), event, event.estimateBytes());
                    }
                } catch (Throwable thrown) {
                    failure = failure == null ? new FirstFailure() : failure;
                    failure.add(thrown instanceof Exception exception ? checks.listenerFailed(exception) : thrown);
                }
            }
        }
        if (failure != null) {
            failure.throwIfAny();
        }
    }

    /** For a change that has no caller to tell of a failure. */
    public void publishLogged(EventType type, Object key, Object value, @Nullable Object oldValue) {
        logged(() -> publish(type, key, value, oldValue));
    }

    public void tellOfMissedEvents() {
        listeners.forEach(listener -> logged(listener::tellOfMissedEvents));
    }

    /** A background thread has no context class loader, and listeners may look for classes through it. */
    private void logged(Runnable call) {
        Thread thread = Thread.currentThread();
        boolean lend = thread.getContextClassLoader() == null;
        try {
            if (lend) {
                thread.setContextClassLoader(loader);
            }
            call.run();
        } catch (Throwable failure) {
            Log.warn(checks.about("has a listener that threw."), failure);
        } finally {
            if (lend) {
                thread.setContextClassLoader(null);
            }
        }
    }

    /** Slows a writer down to the pace of the asynchronous listeners. It must have released the key. */
    public void awaitRoom(Object key) {
        if (anyQueue) {
            List<Listener<K, V>> all = listeners;
            for (int i = 0; i < all.size(); i++) {
                KeyedQueue<?> queue = all.get(i).queue;
                if (queue != null) {
                    queue.awaitRoom(key);
                }
            }
        }
    }

    public void awaitDelivered() {
        for (Listener<K, V> listener : listeners) {
            if (listener.queue != null) {
                listener.queue.awaitDelivered();
            }
        }
    }

    /** The list stays, for {@code getConfiguration}. */
    public void close() {
        List<Listener<K, V>> all;
        synchronized (this) {
            all = listeners;
        }
        all.forEach(Listener::close);
    }
}
