package dev.larder.internal.jcache.boundary;

import dev.larder.CacheFullException;
import dev.larder.CacheUnavailableException;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Arguments;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import javax.cache.CacheException;
import javax.cache.event.CacheEntryListenerException;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CacheWriterException;
import javax.cache.processor.EntryProcessorException;
import org.jspecify.annotations.Nullable;

/** Whether a cache is open, the checks of its arguments, and the exceptions that it gives its users. */
public final class Checks<K, V> {
    /** Spring stores this marker for a null result, whatever the cache's types. */
    private static final String SPRING_NULL = "org.springframework.cache.support.NullValue";

    private final String name;
    private final Class<?> keyType;
    private final Class<?> valueType;
    private final boolean typed;
    private volatile boolean closed;

    public Checks(String name, Class<K> keyType, Class<V> valueType) {
        this.name = name;
        this.keyType = boxed(keyType);
        this.valueType = boxed(valueType);
        typed = keyType != Object.class || valueType != Object.class;
    }

    private static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    /** True for the first caller only. */
    public synchronized boolean close() {
        boolean first = !closed;
        closed = true;
        return first;
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw closedError(null);
        }
    }

    private IllegalStateException closedError(@Nullable Throwable cause) {
        return new IllegalStateException(about("is closed. Get an open one from its manager."), cause);
    }

    public void checkKey(@Nullable Object key) {
        checkOpen();
        Arguments.present(key, "key");
    }

    /** Looks for nulls by iterating, because immutable sets throw on {@code contains(null)}. */
    public List<K> checkKeys(@Nullable Set<? extends K> keys) {
        checkOpen();
        List<K> copy = new ArrayList<>(Arguments.present(keys, "keys"));
        for (K key : copy) {
            Arguments.present(key, "each key");
        }
        return copy;
    }

    public void checkEntry(@Nullable Object key, @Nullable Object value) {
        checkOpen();
        checkTypes(Arguments.present(key, "key"), Arguments.present(value, "value"));
    }

    public void checkTypes(Object key, Object value) {
        if (typed && (key.getClass() != keyType || value.getClass() != valueType)) {
            if (!keyType.isInstance(key)) {
                throw wrongType("keys", keyType, key.getClass());
            }
            if (!valueType.isInstance(value) && !value.getClass().getName().equals(SPRING_NULL)) {
                throw wrongType("values", valueType, value.getClass());
            }
        }
    }

    public void checkDeclaredTypes(Class<?> wantedKeys, Class<?> wantedValues) {
        if (boxed(wantedKeys) != keyType) {
            throw wrongType("keys", keyType, wantedKeys);
        }
        if (boxed(wantedValues) != valueType) {
            throw wrongType("values", valueType, wantedValues);
        }
    }

    private ClassCastException wrongType(String what, Class<?> declared, Class<?> given) {
        return new ClassCastException(about("holds " + what + " of " + declared.getTypeName() + ", not of "
                + given.getTypeName() + ". Use that type, or change the cache's types."));
    }

    /** Completes the sentence that names the cache. */
    public String about(String predicate) {
        return "Cache \"" + name + "\" " + predicate;
    }

    public RuntimeException translate(StoreException failure) {
        String message = about(String.valueOf(failure.getMessage()));
        if (failure.isUnavailable()) {
            return unlessClosed(new CacheUnavailableException(message, failure.getCause()));
        }
        return unlessClosed(
                failure.isFull() ? new CacheFullException(message) : new CacheException(message, failure.getCause()));
    }

    /** Runs work that calls the store. */
    public <R extends @Nullable Object> R translating(Supplier<R> work) {
        try {
            return work.get();
        } catch (StoreException failure) {
            throw translate(failure);
        }
    }

    public void run(Runnable work) {
        try {
            work.run();
        } catch (StoreException failure) {
            throw translate(failure);
        }
    }

    public RuntimeException loaderFailed(Throwable failure) {
        return unlessClosed(
                failure instanceof CacheLoaderException own
                        ? own
                        : new CacheLoaderException(
                                about("could not load: its source threw " + kind(failure)), failure));
    }

    public RuntimeException writerFailed(Exception failure) {
        return unlessClosed(
                failure instanceof CacheWriterException own
                        ? own
                        : new CacheWriterException(
                                about("could not write: its writer threw " + kind(failure)), failure));
    }

    public RuntimeException listenerFailed(Exception failure) {
        return unlessClosed(
                failure instanceof CacheEntryListenerException own
                        ? own
                        : new CacheEntryListenerException(
                                about("made the change, but a listener threw " + kind(failure)), failure));
    }

    /** Spring unwraps exactly one level, so a processor's own such exception stays as it is. */
    public EntryProcessorException processorFailed(Exception failure) {
        return failure instanceof EntryProcessorException own
                ? own
                : new EntryProcessorException(about("could not process an entry: " + kind(failure)), failure);
    }

    /** The cause's own message may quote a key or a value. */
    private static String kind(Throwable failure) {
        return failure.getClass().getName() + ". See the cause.";
    }

    /** Closing a cache closes its callbacks and its store, so their failures then mean no more than that. */
    private RuntimeException unlessClosed(RuntimeException failure) {
        return closed ? closedError(failure) : failure;
    }
}
