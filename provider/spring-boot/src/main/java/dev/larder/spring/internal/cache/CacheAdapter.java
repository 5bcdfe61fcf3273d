package dev.larder.spring.internal.cache;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.internal.support.Causes;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.jcache.JCacheCache;
import org.springframework.cache.support.AbstractValueAdaptingCache;
import org.springframework.cache.support.NullValue;

/**
 * A Larder cache as Spring's {@link Cache}.
 *
 * <p>Spring runs a method on whichever thread reports its miss. So a look-up stays on the caller's thread, with its user
 * and tenant, unless the caller is reactive and must not wait.
 */
public class CacheAdapter extends AbstractValueAdaptingCache {
    private final LarderCache<Object, Object> cache;

    /** Spring's own adapter, for the calls that it translates well. */
    private final JCacheCache standard;

    private final boolean mayBlock;

    public CacheAdapter(LarderCache<Object, Object> cache, boolean allowNullValues) {
        super(allowNullValues);
        this.cache = cache;
        standard = new JCacheCache(cache, allowNullValues);
        LarderConfiguration<?, ?> settings = configurationOf(cache);
        mayBlock = settings.getRedis().isPresent()
                || settings.getDisk().isPresent()
                || settings.isReadThrough()
                || settings.isWriteThrough();
    }

    CacheAdapter(CacheAdapter original) {
        super(original.isAllowNullValues());
        cache = original.cache;
        standard = original.standard;
        mayBlock = original.mayBlock;
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    public static <K, V> LarderConfiguration<K, V> configurationOf(LarderCache<K, V> cache) {
        return cache.getConfiguration(LarderConfiguration.class);
    }

    /** Whether a call may wait for a server, a disk, a loader or a writer. */
    final boolean mayBlock() {
        return mayBlock;
    }

    /** Asked only of a cache that may block. */
    boolean mustNotWait() {
        return Reactive.isOnEventLoop();
    }

    @Override
    public final String getName() {
        return cache.getName();
    }

    @Override
    public final LarderCache<Object, Object> getNativeCache() {
        return cache;
    }

    @Override
    protected @Nullable Object lookup(Object key) {
        return cache.get(key);
    }

    /** As {@link #lookup}, without waiting. */
    CompletableFuture<@Nullable Object> lookUpLater(Object key) {
        return cache.async().get(key);
    }

    @Override
    @SuppressWarnings("unchecked") // Spring leaves the type to its caller.
    public final <T> @Nullable T get(Object key, Callable<T> method) {
        try {
            return (T) fromStoreValue(cache.get(key, same -> call(method)));
        } catch (MethodFailure failure) {
            throw new ValueRetrievalException(key, method, failure.getCause());
        }
    }

    private Object call(Callable<?> method) {
        try {
            return toStoreValue(method.call());
        } catch (Exception failure) {
            throw new MethodFailure(failure);
        }
    }

    @Override
    public final @Nullable CompletableFuture<?> retrieve(Object key) {
        if (mayBlock && mustNotWait()) {
            return lookUpLater(key).<@Nullable ValueWrapper>thenApply(this::toValueWrapper);
        }
        ValueWrapper hit = get(key);
        return hit == null ? null : CompletableFuture.completedFuture(hit);
    }

    @Override
    @SuppressWarnings("unchecked") // Spring leaves the type to its caller.
    public final <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> method) {
        CompletableFuture<@Nullable Object> stored = mayBlock && mustNotWait()
                ? cache.async().get(key, same -> start(method))
                : cache.getStaged(key, same -> start(method));
        boolean needsNoTranslation =
                stored.isDone() && !stored.isCompletedExceptionally() && !(stored.join() instanceof NullValue);
        return (CompletableFuture<T>) (needsNoTranslation ? stored : stored.<@Nullable Object>handle(this::outcome));
    }

    private <T> CompletableFuture<Object> start(Supplier<CompletableFuture<T>> method) {
        try {
            return method.get().handle((value, failure) -> {
                if (failure != null) {
                    throw new MethodFailure(Causes.unwrap(failure));
                }
                return toStoreValue(value);
            });
        } catch (CacheOperationInvoker.ThrowableWrapper wrapper) {
            throw new MethodFailure(wrapper.getOriginal());
        } catch (RuntimeException failure) {
            throw new MethodFailure(failure);
        }
    }

    private @Nullable Object outcome(@Nullable Object stored, @Nullable Throwable failure) {
        if (failure == null) {
            return fromStoreValue(stored);
        }
        Throwable cause = Causes.unwrap(failure);
        throw new CompletionException(cause instanceof MethodFailure ? cause.getCause() : cause);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        standard.put(key, value);
    }

    @Override
    public final @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return standard.putIfAbsent(key, value);
    }

    @Override
    public final void evict(Object key) {
        standard.evict(key);
    }

    @Override
    public final boolean evictIfPresent(Object key) {
        return standard.evictIfPresent(key);
    }

    @Override
    public final void clear() {
        standard.clear();
    }

    @Override
    public final boolean invalidate() {
        boolean hadEntries;
        try {
            hadEntries = cache.iterator().hasNext();
        } finally {
            // In an outage the look fails too, but only a failed clear is made up for when the server is back.
            clear();
        }
        return hadEntries;
    }

    /** Carries a method's exception through the cache, which passes on this kind as it is, apart from its own. */
    private static final class MethodFailure extends CacheLoaderException {
        private static final long serialVersionUID = 1L;

        MethodFailure(Throwable cause) {
            super("The cached method failed.", cause);
        }
    }
}
