package dev.larder.internal.jcache;

import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What each operation on one key decides. The arguments have been checked. */
final class Writes<K, V> {
    private final Commit<K, V> commit;
    private final Guard<K, V> guard;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final RunningLoads loads;
    private final boolean writesThrough;

    Writes(Parts<K, V> parts, Commit<K, V> commit) {
        this.commit = commit;
        guard = parts.guard;
        values = parts.values;
        statistics = parts.statistics;
        store = parts.store;
        loads = parts.loads;
        writesThrough = parts.writer != null;
    }

    /** Spelt out, because without a lambda the compiler can keep the slot off the heap. */
    void put(K key, V value, long timeout) {
        long start = statistics.start(statistics.putTime);
        try (Slot slot = store.hold(key)) {
            commit.set(slot, key, value, timeout);
        } catch (StoreException failure) {
            throw guard.translate(failure);
        } finally {
            commit.awaitListeners(key);
        }
        statistics.putTime.stop(start, 1);
    }

    @Nullable
    V getAndPut(K key, V value) {
        return this.<@Nullable V>timed(statistics.putTime, key, slot -> {
            V old = values.thawIfAny(read(slot));
            commit.set(slot, key, value, Commit.POLICY);
            return old;
        });
    }

    boolean putIfAbsent(K key, V value, long timeout) {
        if (store.useIfSurelyPresent(key)) {
            statistics.checked(true);
            return false;
        }
        return timed(statistics.putTime, key, slot -> {
            if (read(slot) != null) {
                slot.use();
                return false;
            }
            commit.set(slot, key, value, timeout);
            return true;
        });
    }

    boolean replace(K key, V value) {
        return timed(statistics.putTime, key, slot -> read(slot) != null && set(slot, key, value));
    }

    boolean replace(K key, V expected, V value) {
        return timed(statistics.putTime, key, slot -> holds(slot, expected) && set(slot, key, value));
    }

    boolean replaceIfVersion(K key, long version, V value) {
        return timed(statistics.putTime, key, slot -> hasVersion(slot, version) && set(slot, key, value));
    }

    private boolean set(Slot slot, K key, V value) {
        commit.set(slot, key, value, Commit.POLICY);
        return true;
    }

    @Nullable
    V getAndReplace(K key, V value) {
        return this.<@Nullable V>timed(statistics.putTime, key, slot -> {
            V old = values.thawIfAny(read(slot));
            if (old != null) {
                commit.set(slot, key, value, Commit.POLICY);
            }
            return old;
        });
    }

    boolean remove(K key) {
        // In this order: a load that is no longer running has stored its value already.
        if (!writesThrough && !loads.isRunning(key) && store.isSurelyVacant(key)) {
            return false;
        }
        return timed(statistics.removeTime, key, slot -> commit.remove(slot, key));
    }

    boolean remove(K key, V expected) {
        return timed(statistics.removeTime, key, slot -> holds(slot, expected) && commit.remove(slot, key));
    }

    boolean removeIfVersion(K key, long version) {
        return timed(statistics.removeTime, key, slot -> hasVersion(slot, version) && commit.remove(slot, key));
    }

    @Nullable
    V getAndRemove(K key) {
        return this.<@Nullable V>timed(statistics.removeTime, key, slot -> {
            V old = values.thawIfAny(read(slot));
            commit.remove(slot, key);
            return old;
        });
    }

    boolean resetTimeout(K key, long timeout) {
        return commit.onKey(key, slot -> {
            boolean present = slot.value() != null;
            if (present) {
                slot.retime(timeout);
            }
            return present;
        });
    }

    void bypass(K key, V value) {
        commit.onKey(key, slot -> {
            commit.bypass(slot, key, value);
            return true;
        });
    }

    private @Nullable Object read(Slot slot) {
        Object stored = slot.value();
        statistics.checked(stored != null);
        return stored;
    }

    private boolean holds(Slot slot, V expected) {
        Object stored = read(slot);
        // By content for arrays, whose copies would never be equal.
        return stored != null && matchOrAccess(slot, Objects.deepEquals(expected, values.thaw(stored)));
    }

    private boolean hasVersion(Slot slot, long version) {
        return read(slot) != null && matchOrAccess(slot, slot.version() == version);
    }

    /** JCache counts a failed comparison as a read of the entry. */
    private static boolean matchOrAccess(Slot slot, boolean match) {
        if (!match) {
            slot.access();
        }
        return match;
    }

    private <R extends @Nullable Object> R timed(MeanTime timer, K key, Commit.Decision<R> decision) {
        long start = statistics.start(timer);
        R result = commit.onKey(key, decision);
        timer.stop(start, 1);
        return result;
    }
}
