package dev.larder;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A lock on one key, which ends by itself when its lease runs out.
 *
 * <pre>{@code
 * try (EntryLock<Integer> lock = stock.lock("tea", lease, wait)) {
 *     Integer left = lock.value();
 *     if (left != null && left > 0) {
 *         lock.putAndUnlock(left - 1);
 *     }
 * }
 * }</pre>
 *
 * <p>The lock belongs to this object, not to a thread. While it lasts the entry neither expires nor is evicted. Plain
 * reads and writes never wait for it; a plain write, remove or clear breaks it.
 *
 * <p>Once the lock has been broken or released, or its lease has run out, {@code unlock} and {@code putAndUnlock} throw
 * {@link LockLostException} and change nothing.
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
     * Releases the lock, and gives the entry a new timeout, counted from now.
     *
     * @param timeout replaces the policy's duration
     */
    void unlock(Duration timeout);

    /** Releases the lock if it is still held, and never throws. */
    @Override
    void close();
}
