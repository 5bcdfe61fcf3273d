package dev.larder.annotations.internal;

import dev.larder.LarderCache;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * Runs the method as a load, so that concurrent misses share one call and a write during the call keeps its result out
 * of the cache. This is the only class that needs Larder on the class path.
 */
final class LarderResultCache extends ResultCache {
    private final LarderCache<Object, Object> larder;
    private final boolean readThrough;

    @SuppressWarnings("unchecked") // A class literal cannot carry the types of keys and values.
    LarderResultCache(Cache<Object, Object> cache) {
        super(cache);
        larder = (LarderCache<Object, Object>) cache;
        readThrough = cache.getConfiguration(CompleteConfiguration.class).isReadThrough();
    }

    @Override
    @Nullable
    Object get(Object key, Method method, MethodBody body) throws Throwable {
        // The annotation promises Cache.get, which asks the cache's loader. A source would be asked in its place.
        Object result = readThrough ? cache.get(key) : null;
        while (result == null) {
            Load load = new Load(method, body);
            try {
                result = larder.get(key, load);
                // On a read-through cache, a shared null may be the loader's, which says nothing of the method.
                if (load.ran || !readThrough) {
                    break;
                }
            } catch (MethodFailure failure) {
                if (load.ran || failure.holdsFor(method)) {
                    throw failure.thrown;
                }
            }
        }
        return result;
    }

    @Override
    CompletionStage<@Nullable Object> getStaged(Object key, Method method, MethodBody body) throws Throwable {
        Object loaded = readThrough ? cache.get(key) : null;
        if (loaded != null) {
            return Stages.completed(loaded);
        }
        Load load = new Load(method, body);
        CompletableFuture<@Nullable Object> result = larder.getStaged(key, load::start);
        // A method that throws instead of returning a stage throws to its own caller, unless that was a refresh.
        if (load.thrown != null && result.isCompletedExceptionally()) {
            throw load.thrown;
        }
        return result.isDone() && !result.isCompletedExceptionally()
                ? result
                : result.exceptionallyCompose(thrown -> Stages.failed(
                        Stages.causeOf(thrown) instanceof MethodFailure failure ? failure.thrown : thrown));
    }

    private static final class Load implements Function<Object, @Nullable Object> {
        private final Method method;
        private final MethodBody body;
        private boolean ran;
        private @Nullable Throwable thrown;

        Load(Method method, MethodBody body) {
            this.method = method;
            this.body = body;
        }

        @Override
        public @Nullable Object apply(Object key) {
            ran = true;
            try {
                return body.run();
            } catch (Throwable failure) {
                throw new MethodFailure(method, failure);
            }
        }

        CompletionStage<@Nullable Object> start(Object key) {
            try {
                return Stages.run(body)
                        .exceptionallyCompose(
                                failure -> Stages.failed(new MethodFailure(method, Stages.causeOf(failure))));
            } catch (Throwable failure) {
                thrown = failure;
                throw new MethodFailure(method, failure);
            }
        }
    }

    /** Carries the method's exception through the cache, which passes a CacheLoaderException on as it is. */
    private static final class MethodFailure extends CacheLoaderException {
        private static final long serialVersionUID = 1;

        private final transient Method method;
        private final Throwable thrown;

        MethodFailure(Method method, Throwable thrown) {
            super(method + " failed", thrown);
            this.method = method;
            this.thrown = thrown;
        }

        /** Another method of the same cache declares other exceptions, and an interrupt is meant for one thread. */
        boolean holdsFor(Method waiting) {
            return waiting.equals(method) && !(thrown instanceof InterruptedException);
        }
    }
}
