package dev.larder.model;

import dev.larder.CacheFullException;
import dev.larder.EntryLockedException;
import dev.larder.LockLostException;
import dev.larder.RemovalCause;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.cache.integration.CacheLoaderException;

/**
 * The operations on which a cache and its model are compared. A null timeout means none.
 *
 * <p>Versions and locks cannot be compared directly, so each numbered holder keeps the last one it got.
 */
interface Subject {
    /** The result of asking for a lock. */
    record Locked(Integer value) {}

    /** An entry without its version. */
    record Seen(int value, Duration age, Optional<Duration> timeLeft) {}

    record Removal(int value, RemovalCause cause) {}

    void advance(Duration time);

    Integer get(int key);

    Map<Integer, Integer> getAll(Set<Integer> keys);

    boolean containsKey(int key);

    Map<Integer, Integer> iterate();

    void put(int key, int value, Duration timeout);

    void putAll(Map<Integer, Integer> values);

    boolean putIfAbsent(int key, int value, Duration timeout);

    Integer getAndPut(int key, int value);

    boolean replace(int key, int value);

    boolean replace(int key, int expected, int value);

    Integer getAndReplace(int key, int value);

    boolean remove(int key);

    boolean remove(int key, int expected);

    Integer getAndRemove(int key);

    void removeAll(Set<Integer> keys);

    void clear();

    /** Returns the value that an entry processor read, and lets the processor add one to it if it is to. */
    Integer invoke(int key, boolean increment);

    boolean resetTimeout(int key, Duration timeout);

    Seen getEntry(int holder, int key);

    boolean replaceIfVersion(int holder, int value);

    boolean removeIfVersion(int holder);

    Locked getAndLock(int holder, int key, Duration lease);

    Locked lock(int holder, int key, Duration lease);

    void putAndUnlock(int holder, int value, Duration timeout);

    void unlock(int holder, Duration timeout);

    /** A bounded read whose source has the value, or which has no source if that is null. */
    Integer get(int key, Duration maxStaleness, Integer atSource);

    int page(int query, Duration maxStaleness, int atSource);

    void putBypassing(int key, int value);

    long evictions();

    /** A read of any age, whose source has the value, or has none if that is null. */
    Integer getOrLoad(int key, Integer atSource);

    /** A bounded read whose source fails. */
    Integer getWhileFailing(int key, Duration maxStaleness, Duration staleIfError);

    /** The asynchronous calls are waited for, and so do just what the blocking ones do. */
    default Integer asyncGetOrLoad(int key, int atSource) {
        return getOrLoad(key, atSource);
    }

    default Map<Integer, Integer> asyncGetAll(Set<Integer> keys) {
        return getAll(keys);
    }

    default void asyncPut(int key, int value) {
        put(key, value, null);
    }

    default boolean asyncRemove(int key) {
        return remove(key);
    }

    /** Outdates the pages of the queries that {@link #tagOf} gives this tag, or of all if it is null. */
    void invalidateQueries(String tag);

    void setMaxEntries(int maxEntries);

    /** Cleans up, and returns what the removal listener has heard of each key since the last call. */
    Map<Integer, List<Removal>> takeRemovals();

    static String tagOf(int query) {
        return "tag" + query % 2;
    }

    /** Runs a call whose result, or refusal, is to be compared. */
    static Object outcome(Supplier<?> call) {
        try {
            return call.get();
        } catch (EntryLockedException | LockLostException | CacheFullException | CacheLoaderException e) {
            return e.getClass().getSimpleName();
        }
    }

    static Object outcomeOf(Runnable call) {
        return outcome(() -> {
            call.run();
            return "done";
        });
    }
}
