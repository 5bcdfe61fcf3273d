package dev.larder.internal.jcache;

import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.support.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.cache.integration.CacheLoader;
import javax.cache.processor.EntryProcessor;
import javax.cache.processor.EntryProcessorException;
import javax.cache.processor.EntryProcessorResult;
import javax.cache.processor.MutableEntry;
import org.jspecify.annotations.Nullable;

/** Runs entry processors: once, holding only their key, and committing only their net effect. */
final class Processing<K, V> {
    private final Commit<K, V> commit;
    private final Loading<K, V> loading;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final RunningLoads loads;
    private final @Nullable CacheLoader<K, V> readThrough;

    Processing(Parts<K, V> parts, Commit<K, V> commit, Loading<K, V> loading) {
        this.commit = commit;
        this.loading = loading;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        store = parts.store;
        loads = parts.loads;
        readThrough = parts.readThrough;
    }

    <T> @Nullable T invoke(K key, EntryProcessor<K, V, T> processor, Object[] arguments) {
        return commit.<@Nullable T>onKey(key, slot -> {
            Object stored = slot.value();
            statistics.read(key, stored != null);
            Entry entry = new Entry(key, stored);
            slot.beforeUserCode();
            T result;
            try {
                result = processor.process(entry, arguments);
            } catch (Exception failure) {
                guard.checkOpen();
                throw guard.processorFailed(failure);
            }
            entry.commitTo(slot);
            return result;
        });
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
                guard.checkOpen();
                EntryProcessorException kept = guard.processorFailed(failure);
                results.put(key, () -> {
                    throw kept;
                });
            }
        }
        return results;
    }

    private enum Effect {
        NONE,
        ACCESS,
        LOAD,
        SET,
        REMOVE,
        /** The source was asked and has nothing, or a value that only the processor made was removed again. */
        STAY_ABSENT
    }

    private record Loaded(Object stored, long weight, long ticket) {}

    private final class Entry implements MutableEntry<K, V> {
        private final K key;
        private final @Nullable Object stored;
        private Effect effect = Effect.NONE;
        private @Nullable V value;
        private @Nullable Loaded loaded;
        private boolean removed;

        Entry(K key, @Nullable Object stored) {
            this.key = key;
            this.stored = stored;
        }

        @Override
        public K getKey() {
            return key;
        }

        @Override
        public boolean exists() {
            return effect == Effect.NONE ? stored != null : value != null;
        }

        @Override
        public @Nullable V getValue() {
            if (effect == Effect.NONE) {
                if (stored != null) {
                    value = values.thaw(stored);
                    effect = Effect.ACCESS;
                } else if (readThrough != null) {
                    guard.translating(() -> load(readThrough));
                }
            }
            return value;
        }

        /** The value is frozen at once, so that the processor's changes to it are not stored. */
        private Effect load(CacheLoader<K, V> loader) {
            long ticket = store.beginLoad(key);
            V fetched = loading.<@Nullable V>ask(key, () -> loader.load(key));
            if (fetched != null) {
                Object frozen = values.freeze(fetched);
                loaded = new Loaded(frozen, loading.weigh(key, fetched, frozen), ticket);
                value = values.thaw(frozen);
            }
            effect = fetched == null ? Effect.STAY_ABSENT : Effect.LOAD;
            return effect;
        }

        @Override
        public void setValue(V newValue) {
            guard.checkTypes(key, Arguments.present(newValue, "value"));
            value = newValue;
            effect = Effect.SET;
        }

        @Override
        public void remove() {
            boolean undoesCreation = effect == Effect.SET && stored == null && loaded == null && !removed;
            removed = !undoesCreation;
            value = null;
            effect = undoesCreation ? Effect.STAY_ABSENT : Effect.REMOVE;
        }

        void commitTo(Slot slot) {
            if (effect == Effect.SET) {
                commit.set(slot, key, Objects.requireNonNull(value), Commit.POLICY);
            } else if (effect == Effect.ACCESS) {
                slot.access();
            } else if (effect == Effect.REMOVE) {
                commit.remove(slot, key);
            } else if (effect == Effect.LOAD && loaded != null) {
                loads.overtake(key);
                loading.keep(slot, key, loaded.stored(), loaded.weight(), loaded.ticket(), Loading.Purpose.READ);
            }
        }

        @Override
        public <T> T unwrap(Class<T> type) {
            return Unwrapping.as(type, this, MutableEntry.class);
        }
    }
}
