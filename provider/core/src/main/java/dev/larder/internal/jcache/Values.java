package dev.larder.internal.jcache;

import dev.larder.Page;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/** The border between users' typed objects and a store's untyped forms. */
@SuppressWarnings("unchecked") // A store gives back what the same cache's rules put in.
final class Values<K, V> {
    private final Guard<K, V> guard;
    private final Copier copier;
    private final boolean shared;

    Values(Guard<K, V> guard, Copier copier) {
        this.guard = guard;
        this.copier = copier;
        shared = copier == Copier.BY_REFERENCE;
    }

    Object freeze(Object value) {
        return shared ? value : copier.freeze(value);
    }

    V thaw(Object stored) {
        return (V) (shared ? stored : thawCopy(stored));
    }

    @Nullable
    V thawIfAny(@Nullable Object stored) {
        return stored == null ? null : thaw(stored);
    }

    <R> Page<R> thawPage(Object stored) {
        return (Page<R>) thawCopy(stored);
    }

    private Object thawCopy(Object stored) {
        try {
            return copier.thaw(stored);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        }
    }

    K copyKey(Object key) {
        return (K) (shared ? key : copier.copy(key));
    }
}
