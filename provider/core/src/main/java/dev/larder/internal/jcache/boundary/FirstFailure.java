package dev.larder.internal.jcache.boundary;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Keeps a failure until the rest of the work is done. An {@link Error} goes before any exception. */
public final class FirstFailure {
    private @Nullable Throwable first;

    public void add(Throwable failure) {
        if (first == null || (failure instanceof Error && !(first instanceof Error))) {
            first = failure;
        }
    }

    public void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error failure) {
            add(failure);
        }
    }

    public void throwIfAny() {
        if (first instanceof Error error) {
            throw error;
        }
        if (first != null) {
            throw first instanceof RuntimeException unchecked ? unchecked : new CacheException(first);
        }
    }
}
