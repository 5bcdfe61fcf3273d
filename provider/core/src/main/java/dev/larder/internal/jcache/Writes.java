package dev.larder.internal.jcache;

import dev.larder.CacheUnavailableException;
import dev.larder.internal.jcache.boundary.Values;
import dev.larder.internal.jcache.commit.Commit;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.RunningLoads;
import dev.larder.internal.jcache.stats.MeanTime;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.Touch;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What each operation on one key decides. The arguments have been checked. */
final class Writes<K, V> {
    private final Commit<K, V> commit;
    private final Values<K, V> values;
    private final Statistics statistics;
    private final Store store;
    private final RunningLoads loads;
    private final boolean writesThrough;

    Writes(CacheContext<K, V> context) {
        commit = context.commit;
        values = context.values;
        statistics = context.statistics;
        store = context.store;
        loads = context.loads;
        writesThrough = context.writesThrough;
    }

    void put(K key, V value, long timeout) {
        overwrite(statistics.putTime, key, Writes::decidePut, value, timeout);
    }

    private static <K, V> boolean decidePut(Slot slot, K key, Writes<K, V> writes, V value, long timeout) {
        writes.commit.set(slot, key, value, timeout);
        return true;
    }

    /** False if it would have to wait, and so did nothing. */
    boolean putAtOnce(K key, V value) {
        return commit.onKeyAtOnce(key, slot -> set(slot, key, value)) != null;
    }

    /** Null if it would have to wait, and so did nothing. */
    @Nullable
    Boolean removeAtOnce(K key) {
        return commit.onKeyAtOnce(key, slot -> commit.remove(slot, key));
    }

    @Nullable
    V getAndPut(K key, V value) {
        return this.<V, @Nullable V>overwrite(statistics.putTime, key, Writes::decideGetAndPut, value, 0);
    }

    private static <K, V> @Nullable V decideGetAndPut(Slot slot, K key, Writes<K, V> writes, V value, long unused) {
        V old = writes.values.thawOrMiss(writes.look(slot));
        writes.set(slot, key, value);
        return old;
    }

    boolean putIfAbsent(K key, V value, long timeout) {
        if (!loads.isRunning(key) && store.probe(key, Touch.USE) == Store.KeyState.PRESENT) {
            statistics.checked(true);
            return false;
        }
        return timed(statistics.putTime, key, Writes::decidePutIfAbsent, value, timeout);
    }

    private static <K, V> boolean decidePutIfAbsent(Slot slot, K key, Writes<K, V> writes, V value, long timeout) {
        return writes.look(slot) == null
                ? decidePut(slot, key, writes, value, timeout)
                : writes.decline(slot, Touch.USE);
    }

    boolean replace(K key, V value) {
        return timed(statistics.putTime, key, Writes::decideReplace, value, 0);
    }

    private static <K, V> boolean decideReplace(Slot slot, K key, Writes<K, V> writes, V value, long unused) {
        return writes.isPresent(slot) && writes.set(slot, key, value);
    }

    /** This has one operand too many to be handed {@code this}, so it is made once. */
    private final Commit.Decision<K, V, V, Boolean> replaceIfEqual =
            (slot, key, expected, value, unused) -> holds(slot, expected) && set(slot, key, value);

    boolean replace(K key, V expected, V value) {
        long start = statistics.start(statistics.putTime);
        boolean replaced = commit.onKey(key, replaceIfEqual, expected, value, 0);
        statistics.putTime.stop(start, 1);
        return replaced;
    }

    boolean replaceIfVersion(K key, long version, V value) {
        return timed(statistics.putTime, key, Writes::decideReplaceIfVersion, value, version);
    }

    private static <K, V> boolean decideReplaceIfVersion(Slot slot, K key, Writes<K, V> writes, V value, long version) {
        return writes.hasVersion(slot, version) && writes.set(slot, key, value);
    }

    @Nullable
    V getAndReplace(K key, V value) {
        return this.<V, @Nullable V>timed(statistics.putTime, key, Writes::decideGetAndReplace, value, 0);
    }

    private static <K, V> @Nullable V decideGetAndReplace(Slot slot, K key, Writes<K, V> writes, V value, long unused) {
        if (!writes.isPresent(slot)) {
            return null;
        }
        V old = writes.values.thaw(Objects.requireNonNull(writes.store.get(slot)));
        writes.set(slot, key, value);
        return old;
    }

    boolean remove(K key) {
        // In this order: a load that is no longer running has stored its value already.
        if (!writesThrough && !loads.isRunning(key) && store.probe(key, Touch.NONE) == Store.KeyState.VACANT) {
            commit.report(key, null, Cause.WRITE);
            return false;
        }
        return overwrite(statistics.removeTime, key, Writes::decideRemove, key, 0);
    }

    private static <K, V> boolean decideRemove(Slot slot, K key, Writes<K, V> writes, Object unused, long none) {
        return writes.commit.remove(slot, key);
    }

    boolean remove(K key, V expected) {
        return timed(statistics.removeTime, key, Writes::decideRemoveIfEqual, expected, 0);
    }

    private static <K, V> boolean decideRemoveIfEqual(Slot slot, K key, Writes<K, V> writes, V expected, long unused) {
        return writes.holds(slot, expected) && writes.commit.remove(slot, key);
    }

    boolean removeIfVersion(K key, long version) {
        return timed(statistics.removeTime, key, Writes::decideRemoveIfVersion, key, version);
    }

    private static <K, V> boolean decideRemoveIfVersion(
            Slot slot, K key, Writes<K, V> writes, Object unused, long version) {
        return writes.hasVersion(slot, version) && writes.commit.remove(slot, key);
    }

    @Nullable
    V getAndRemove(K key) {
        return this.<Object, @Nullable V>overwrite(statistics.removeTime, key, Writes::decideGetAndRemove, key, 0);
    }

    private static <K, V> @Nullable V decideGetAndRemove(
            Slot slot, K key, Writes<K, V> writes, Object unused, long none) {
        V old = writes.values.thawOrMiss(writes.look(slot));
        writes.commit.remove(slot, key);
        return old;
    }

    boolean resetTimeout(K key, long timeout) {
        return commit.onKey(key, slot -> {
            boolean present = store.get(slot) != null;
            if (present) {
                store.setTimeout(slot, timeout);
            }
            return present;
        });
    }

    void bypass(K key, V value) {
        overwrite(statistics.putTime, key, Writes::decideBypass, value, 0);
    }

    private static <K, V> boolean decideBypass(Slot slot, K key, Writes<K, V> writes, V value, long unused) {
        writes.commit.bypass(slot, key, value);
        return true;
    }

    private boolean set(Slot slot, K key, V value) {
        return decidePut(slot, key, this, value, ExpiryRules.BY_POLICY);
    }

    private @Nullable Object look(Slot slot) {
        Object stored = store.get(slot);
        statistics.checked(stored != null);
        return stored;
    }

    private boolean isPresent(Slot slot) {
        return look(slot) != null || decline(slot, Touch.NONE);
    }

    /** Arrays are compared by content, since their copies would never be equal. A mismatch is a read to JCache. */
    private boolean holds(Slot slot, V expected) {
        Object stored = look(slot);
        return stored == null
                ? decline(slot, Touch.NONE)
                : Objects.deepEquals(expected, values.thaw(stored)) || decline(slot, Touch.ACCESS);
    }

    private boolean hasVersion(Slot slot, long version) {
        return isPresent(slot) && (store.version(slot) == version || decline(slot, Touch.ACCESS));
    }

    /** A write whose condition fails still tells that the source may have changed, so running loads are outdated. */
    private boolean decline(Slot slot, Touch touch) {
        store.keep(slot, touch, Cause.WRITE);
        return false;
    }

    /** For a write without a condition, whose failure leaves a value that is out of date. */
    private <B, R extends @Nullable Object> R overwrite(
            MeanTime timer, K key, Commit.Decision<K, Writes<K, V>, B, R> decision, B operand, long number) {
        try {
            return timed(timer, key, decision, operand, number);
        } catch (CacheUnavailableException outage) {
            commit.failedInOutage(key);
            throw outage;
        }
    }

    private <B, R extends @Nullable Object> R timed(
            MeanTime timer, K key, Commit.Decision<K, Writes<K, V>, B, R> decision, B operand, long number) {
        long start = statistics.start(timer);
        R result = commit.onKey(key, decision, this, operand, number);
        timer.stop(start, 1);
        return result;
    }
}
