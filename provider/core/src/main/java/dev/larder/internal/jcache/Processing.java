package dev.larder.internal.jcache;

import dev.larder.internal.jcache.boundary.Checks;
import dev.larder.internal.jcache.boundary.Unwrapping;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Load;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.EntryProcessorResult;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/** Runs entry processors: once, holding only their key, and committing only their net effect. */
final class Processing<K, V> {
    private final CacheContext<K, V> context;
    private final Commit<K, V> commit;
    private final Checks<K, V> checks;
    private final Store store;
    private final Commit.Decision<K, EntryProcessor<K, V, ?>, Object[], @Nullable Object> process = this::process;

    Processing(CacheContext<K, V> context) {
        this.context = context;
        commit = context.commit;
        checks = context.checks;
        store = context.store;
    }

    @SuppressWarnings("unchecked") // The result is the processor's.
    <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object[] arguments) {
        return (T) commit.<K, EntryProcessor<K, V, ?>, Object[], @Nullable Object>onKey(
                key, process, processor, arguments, 0);
    }

    /** The entry is handed to nothing but the processor, so that the compiler can keep it off the heap. */
    private @Nullable Object process(
            Slot slot, K key, EntryProcessor<K, V, ?> processor, Object[] arguments, long unused) {
        Object stored = store.get(slot);
        context.statistics.read(key, stored != null);
        Entry<K, V> entry = new Entry<>(context, key, stored);
        try {
            Object result;
            try {
                result = processor.process(entry, arguments);
            } catch (Exception failure) {
                checks.checkOpen();
                throw checks.processorFailed(failure);
            }
            apply(slot, key, entry.effect, entry.value, entry.load);
            return result;
        } finally {
            if (entry.load != null) {
                context.loading.end(entry.load);
            }
        }
    }

    private void apply(Slot slot, K key, @Nullable Effect effect, @Nullable V value, @Nullable Load load) {
        if (effect == Effect.SET) {
            commit.set(slot, key, Objects.requireNonNull(value), ExpiryRules.BY_POLICY);
        } else if (effect == Effect.ACCESS) {
            store.keep(slot, Touch.ACCESS, null);
        } else if (effect == Effect.REMOVE) {
            commit.remove(slot, key);
        } else if (effect == Effect.LOAD && load != null) {
            // An older load must not bring back a value that the source has since lost.
            context.loads.supersede(key);
            context.loadResults.storeForProcessor(slot, load);
        } else if (store.get(slot) == null) {
            // It may have been a write on the condition that the key is present.
            store.keep(slot, Touch.NONE, Cause.WRITE);
        }
    }

    <T> Map<K, EntryProcessorResult<T>> invokeAll(List<K> keys, EntryProcessor<K, V, T> processor, Object[] arguments) {
        Map<K, EntryProcessorResult<T>> results = new HashMap<>((int) (keys.size() / 0.75) + 1);
        for (K key : keys) {
            try {
                T result = invoke(key, processor, arguments);
                if (result != null) {
                    results.put(key, () -> result);
                }
            } catch (RuntimeException failure) {
                checks.checkOpen();
                EntryProcessorException kept = checks.processorFailed(failure);
                results.put(key, () -> {
                    throw kept;
                });
            }
        }
        return results;
    }

    private enum Effect {
        ACCESS,
        /** The source was asked, and has a value or not. */
        LOAD,
        SET,
        REMOVE,
        /** A value that only the processor made was removed again. */
        STAY_ABSENT
    }

    private static final class Entry<K, V> implements MutableEntry<K, V> {
        private final CacheContext<K, V> context;
        private final K key;
        private final @Nullable Object stored;

        /** Null until the processor does something, which keeps the constructor small enough to be inlined. */
        private @Nullable Effect effect;

        private @Nullable V value;
        private @Nullable Load load;
        private boolean removed;

        Entry(CacheContext<K, V> context, K key, @Nullable Object stored) {
            this.context = context;
            this.key = key;
            this.stored = stored;
        }

        @Override
        public K getKey() {
            return key;
        }

        @Override
        public boolean exists() {
            return effect == null ? stored != null : value != null;
        }

        @Override
        public @Nullable V getValue() {
            if (effect == null && stored != null) {
                value = context.values.thaw(stored);
                effect = Effect.ACCESS;
            } else if (effect == null && context.readThrough != null) {
                // The load keeps a form of its own, so the processor's changes to this copy are not stored.
                load = context.loading.loadHeld(key, Request.read(context.readThrough, Freshness.ANY));
                value = context.values.thawIfAny(load.value());
                effect = Effect.LOAD;
            }
            return value;
        }

        @Override
        public void setValue(V newValue) {
            context.checks.checkTypes(key, Arguments.present(newValue, "value"));
            value = newValue;
            effect = Effect.SET;
        }

        @Override
        public void remove() {
            boolean existed = stored != null || (load != null && load.value() != null);
            boolean undoesCreation = effect == Effect.SET && !existed && !removed;
            removed = !undoesCreation;
            value = null;
            effect = undoesCreation ? Effect.STAY_ABSENT : Effect.REMOVE;
        }

        @Override
        public <T> T unwrap(Class<T> type) {
            return Unwrapping.as(type, this, MutableEntry.class);
        }
    }
}
