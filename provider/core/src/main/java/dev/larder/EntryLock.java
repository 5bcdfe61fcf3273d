package dev.larder;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A lease on one key. It belongs to this object, not to a thread. While it lasts the entry neither expires nor is
 * evicted. Plain reads and writes never wait for it; a plain write, remove or clear breaks it.
 *
 * <p>Once the lock is broken, lapsed or released, the unlocking methods throw {@link LockLostException} and change
 * nothing.
 *
 * @param <V> the type of the value
 */
public interface EntryLock<V> extends AutoCloseable {
    /** {@return the value when the lock was taken, or null if the key was absent} */
    @Nullable
    V value();

    /**
     * Writes the value and releases the lock. If the write fails, the lock is still held.
     *
     * @param value the new value
     */
    void putAndUnlock(V value);

    /**
     * Writes the value with a timeout and releases the lock.
     *
     * @param value the new value
     * @param timeout replaces the policy's duration
     */
    void putAndUnlock(V value, Duration timeout);

    /** Releases the lock. An entry whose deadline has passed expires now. */
    void unlock();

    /**
     * Releases the lock and starts a new timeout.
     *
     * @param timeout replaces the policy's duration
     */
    void unlock(Duration timeout);

    /** Releases the lock if it is still held, and never throws. */
    @Override
    void close();
}
