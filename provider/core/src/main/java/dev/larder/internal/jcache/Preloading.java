package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.LimitedExecutor;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import java.util.List;
import java.util.concurrent.Executor;
import javax.cache.integration.CacheLoaderException;
import javax.cache.integration.CompletionListener;
import org.jspecify.annotations.Nullable;

/** {@code Cache.loadAll}, which loads in the background and reports to a completion listener. */
final class Preloading<K, V> {
    private static final int MOST_CALLS_AT_ONCE = 64;

    private final CacheContext<K, V> context;

    private final Executor executor;

    Preloading(CacheContext<K, V> context) {
        this.context = context;

        executor = new LimitedExecutor(context.classes, MOST_CALLS_AT_ONCE);
    }

    void start(List<K> keys, boolean replaceExisting, @Nullable CompletionListener completion) {
        Source loader = context.loader;
        if (loader == null) {
            report(completion, null);
            return;
        }
        List<K> copies = context.checks.translating(
                () -> keys.stream().map(context.values::copyKey).toList());
        Request request =
                new Request(Request.Purpose.FILL, loader, replaceExisting ? Freshness.youngerThan(0) : Freshness.ANY);
        executor.execute(() -> report(completion, load(copies, request)));
    }

    private @Nullable Exception load(List<K> keys, Request request) {
        try {
            context.loading.loadAll(keys, request, (key, stored) -> {});
            return null;
        } catch (StoreException failure) {
            return context.checks.translate(failure);
        } catch (RuntimeException failure) {
            return failure;
        } catch (Error error) {
            // Whoever waits for the completion must hear of this too.
            return new CacheLoaderException(context.checks.about("could not load: its source threw an error."), error);
        }
    }

    private void report(@Nullable CompletionListener completion, @Nullable Exception failure) {
        if (completion == null) {
            if (failure != null && !context.checks.isClosed()) {
                Log.warn(context.checks.about("could not finish a loadAll that has no completion listener."), failure);
            }
        } else if (failure == null) {
            completion.onCompletion();
        } else {
            completion.onException(failure);
        }
    }
}
