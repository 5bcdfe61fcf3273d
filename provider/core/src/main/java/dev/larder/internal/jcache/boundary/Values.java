package dev.larder.internal.jcache.boundary;

import dev.larder.Weigher;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Scale;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.support.SparseLog;
import org.jspecify.annotations.Nullable;

/** Turns users' typed objects into a store's untyped forms and weights, and back. */
@SuppressWarnings("unchecked") // A store gives back what the same cache's rules put in.
public final class Values<K, V> {
    private final Checks<K, V> checks;
    private final Copier copier;
    private final boolean shared;
    private final Runnable countUndecodable;
    private final SparseLog log = new SparseLog();
    private final @Nullable Weigher<K, V> weigher;

    /** Set for good once the cache gets a bound on bytes. A writer reads it while it holds its key. */
    private boolean weighs;

    public Values(
            Checks<K, V> checks,
            Copier copier,
            boolean weighs,
            @Nullable Weigher<K, V> weigher,
            Runnable countUndecodable) {
        this.countUndecodable = countUndecodable;
        this.weighs = weighs;
        this.weigher = weighs ? weigher : null;
        this.checks = checks;
        this.copier = copier;
        shared = copier == Copier.BY_REFERENCE;
    }

    public Object freeze(Object value) {
        return shared ? value : copier.freeze(value);
    }

    public V thaw(Object stored) {
        return (V) (shared ? stored : thawCopy(stored));
    }

    @Nullable
    public V thawIfAny(@Nullable Object stored) {
        return stored == null ? null : thaw(stored);
    }

    /** As {@link #thawIfAny}, but a value that cannot be decoded is none. */
    public @Nullable V thawOrMiss(@Nullable Object stored) {
        return shared || stored == null ? (V) stored : copyOrMiss(stored);
    }

    private @Nullable V copyOrMiss(Object stored) {
        try {
            return (V) copier.thaw(stored);
        } catch (StoreException failure) {
            if (!failure.isUndecodable()) {
                throw checks.translate(failure);
            }
            countUndecodable.run();
            log.warn(() -> checks.about(failure.getMessage() + " Reads take such a value for a miss."), failure);
            return null;
        }
    }

    public boolean isDecodable(Object stored) {
        try {
            return shared || copier.thaw(stored) != null;
        } catch (StoreException failure) {
            return !failure.isUndecodable();
        }
    }

    public synchronized void startWeighing() {
        weighs = true;
    }

    private Object thawCopy(Object stored) {
        try {
            return copier.thaw(stored);
        } catch (StoreException failure) {
            throw checks.translate(failure);
        }
    }

    public K copyKey(Object key) {
        return (K) (shared ? key : copier.copy(key));
    }

    public long weigh(K key, V value, Object stored) {
        if (weigher == null) {
            return estimate(key, stored);
        }
        long bytes = weigher.bytes(key, value);
        if (bytes < 0) {
            throw new IllegalArgumentException(
                    checks.about("has a weigher that gave " + bytes + " bytes. It must give zero or more."));
        }
        return copier instanceof Scale scale ? scale.weigh(key, stored, bytes) : bytes;
    }

    /** The weight of an entry that is not for the weigher to judge. */
    public long estimate(Object key, Object stored) {
        if (!weighs) {
            return 0;
        }
        return copier instanceof Scale scale
                ? scale.weigh(key, stored, StoreObserver.UNWEIGHED)
                : Sizes.ofEntry(key, stored);
    }
}
