package dev.larder.model;

import dev.larder.CacheFullException;
import dev.larder.EntryLockedException;
import dev.larder.LockLostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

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

    /** Runs a call whose result, or refusal, is to be compared. */
    static Object outcome(Supplier<?> call) {
        try {
            return call.get();
        } catch (EntryLockedException | LockLostException | CacheFullException e) {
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
