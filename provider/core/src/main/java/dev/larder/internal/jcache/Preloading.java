package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.LimitedExecutor;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import java.util.List;
import java.util.concurrent.Executor;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import org.jspecify.annotations.Nullable;

/** {@code Cache.loadAll}, which loads in the background and reports to a completion listener. */
final class Preloading<K, V> {
    private static final int MOST_CALLS_AT_ONCE = 64;

    private final Parts<K, V> parts;
    private final BulkLoading<K, V> loading;
    private final Executor executor;

    Preloading(Parts<K, V> parts, BulkLoading<K, V> loading, ClassLoader classes) {
        this.parts = parts;
        this.loading = loading;
        executor = new LimitedExecutor(classes, MOST_CALLS_AT_ONCE);
    }

    void start(List<K> keys, boolean replaceExisting, @Nullable CompletionListener completion) {
        CacheLoader<K, V> loader = parts.loader;
        if (loader == null) {
            report(completion, null);
            return;
        }
        List<K> copies = parts.guard.translating(
                () -> keys.stream().map(parts.values::copyKey).toList());
        Freshness freshness = replaceExisting ? Freshness.NONE : Freshness.ANY;
        executor.execute(() -> report(completion, load(copies, freshness, loader)));
    }

    private @Nullable Exception load(List<K> keys, Freshness freshness, CacheLoader<K, V> loader) {
        try {
            loading.loadAll(keys, freshness, loader, Loading.Purpose.FILL, (key, stored) -> {});
            return null;
        } catch (StoreException failure) {
            return parts.guard.translate(failure);
        } catch (RuntimeException failure) {
            return failure;
        } catch (Error error) {
            // Whoever waits for the completion must hear of this too.
            return new CacheLoaderException(parts.guard.about("could not load: its source threw an error."), error);
        }
    }

    private void report(@Nullable CompletionListener completion, @Nullable Exception failure) {
        if (completion == null) {
            if (failure != null && !parts.guard.isClosed()) {
                Log.warn(parts.guard.about("could not finish a loadAll that has no completion listener."), failure);
            }
        } else if (failure == null) {
            completion.onCompletion();
        } else {
            completion.onException(failure);
        }
    }
}
