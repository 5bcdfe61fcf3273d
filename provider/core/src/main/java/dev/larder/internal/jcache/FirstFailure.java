package dev.larder.internal.jcache;

import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Keeps a failure until the rest of the work is done. An {@link Error} goes before any exception. */
final class FirstFailure {
    private @Nullable Throwable first;

    void add(Throwable failure) {
        if (first == null || (failure instanceof Error && !(first instanceof Error))) {
            first = failure;
        }
    }

    void throwIfAny() {
        if (first instanceof Error error) {
            throw error;
        }
        if (first != null) {
            throw first instanceof RuntimeException unchecked ? unchecked : new CacheException(first);
        }
    }
}
