package dev.larder.annotations.internal;

import dev.larder.CacheView;
import dev.larder.LarderCache;
import dev.larder.RequestOptions;
import java.lang.reflect.Method;
import java.time.Duration;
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
    /** The longest bound there is: how long a result is served is up to the cache's expiry. */
    private static final RequestOptions ANY_AGE = RequestOptions.defaults().withMaxStaleness(Duration.ofDays(3653));

    private final CacheView<Object, Object> view;
    private final boolean readThrough;

    @SuppressWarnings("unchecked") // A class literal cannot carry the types of keys and values.
    LarderResultCache(Cache<Object, Object> cache) {
        super(cache);
        view = ((LarderCache<Object, Object>) cache).with(ANY_AGE);
        readThrough = cache.getConfiguration(CompleteConfiguration.class).isReadThrough();
    }

    @Override
    @Nullable
    Object get(Object key, Method method, MethodBody body) throws Throwable {
        // The annotation promises Cache.get, which asks the cache's loader. A view would ask the method in its place.
        Object result = readThrough ? cache.get(key) : null;
        while (result == null) {
            Load load = new Load(method, body);
            try {
                result = view.get(key, load);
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

    private static final class Load implements Function<Object, @Nullable Object> {
        private final Method method;
        private final MethodBody body;
        private boolean ran;

        Load(Method method, MethodBody body) {
            this.method = method;
            this.body = body;
        }

        @Override
        public @Nullable Object apply(Object key) {
            ran = true;
            try {
                return body.run();
            } catch (Throwable thrown) {
                throw new MethodFailure(method, thrown);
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
