package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Store;
import dev.larder.internal.support.Log;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Cache;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.event.EventType;
import org.jspecify.annotations.Nullable;

/** A cache's listeners. Events are published while their key is held, which is what keeps them in order. */
final class Events<K, V> {
    private final Cache<K, V> source;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Resources resources;
    private final Store store;
    private final ClassLoader loader;

    /** Replaced, never changed, under this object's monitor. */
    private volatile List<Listener<K, V>> listeners = new ArrayList<>();

    // The same facts as in the list, cheaper to read on every write.
    private volatile boolean any;
    private boolean anyQueue;

    Events(
            Cache<K, V> source,
            Guard<K, V> guard,
            Values<K, V> values,
            Resources resources,
            Store store,
            ClassLoader loader) {
        this.source = source;
        this.guard = guard;
        this.values = values;
        this.resources = resources;
        this.store = store;
        this.loader = loader;
    }

    boolean any() {
        return any;
    }

    List<CacheEntryListenerConfiguration<K, V>> configurations() {
        return listeners.stream().map(listener -> listener.configuration).toList();
    }

    void register(CacheEntryListenerConfiguration<K, V> configuration) {
        checkNew(configuration);
        Listener<K, V> listener = new Listener<>(configuration, guard, resources, loader);
        try {
            synchronized (this) {
                guard.checkOpen();
                checkNew(configuration);
                List<Listener<K, V>> more = new ArrayList<>(listeners);
                more.add(listener);
                replace(more);
                if (listener.queue != null) {
                    Background.startTicking(listener.queue);
                }
            }
        } catch (RuntimeException refused) {
            listener.close();
            throw refused;
        }
    }

    private void checkNew(CacheEntryListenerConfiguration<K, V> configuration) {
        if (indexOf(configuration) >= 0) {
            throw new IllegalArgumentException(
                    guard.about("already has a listener with this configuration. Deregister it first."));
        }
    }

    void deregister(CacheEntryListenerConfiguration<K, V> configuration) {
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
    void publish(EventType type, Object key, Object value, @Nullable Object oldValue) {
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
                        listener.queue.add(values.copyKey(key), event);
                    }
                } catch (Throwable thrown) {
                    failure = failure == null ? new FirstFailure() : failure;
                    failure.add(thrown instanceof Exception exception ? guard.listenerFailed(exception) : thrown);
                }
            }
        }
        if (failure != null) {
            failure.throwIfAny();
        }
    }

    /** For a change that has no caller to tell of a failure. */
    void publishLogged(EventType type, Object key, Object value, @Nullable Object oldValue) {
        if (any && !(key instanceof PageKey)) {
            logged(() -> publish(type, key, value, oldValue));
        }
    }

    void tellOfMissedEvents() {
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
            Log.warn(guard.about("has a listener that threw."), failure);
        } finally {
            if (lend) {
                thread.setContextClassLoader(null);
            }
        }
    }

    /** Slows a writer down to the pace of the asynchronous listeners. It must have released the key. */
    void awaitRoom(Object key) {
        if (anyQueue) {
            List<Listener<K, V>> all = listeners;
            for (int i = 0; i < all.size(); i++) {
                EventQueue<K, V> queue = all.get(i).queue;
                if (queue != null) {
                    queue.awaitRoom(key);
                }
            }
        }
    }

    /** The list stays, for {@code getConfiguration}. */
    void close() {
        List<Listener<K, V>> all;
        synchronized (this) {
            all = listeners;
        }
        all.forEach(Listener::close);
    }
}
