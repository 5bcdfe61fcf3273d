package dev.larder;

import java.time.Duration;
import java.util.Optional;
import javax.cache.Cache;

/**
 * An entry as it was when it was read, from {@link LarderCache#getEntry} or by unwrapping an iterator's entry. If an
 * iterator's entry never expires, its age is measured when it is unwrapped, not when it was read.
 *
 * @param <K> the type of the key
 * @param <V> the type of the value
 */
public interface LarderEntry<K, V> extends Cache.Entry<K, V> {
    /** {@return a number that changes on every write and never repeats for this key, even after a remove} */
    long version();

    /**
     * {@return the time since the last write, or since the start of the load; it may be a few milliseconds too high,
     * but is never too low}
     */
    Duration age();

    /** {@return the time until the deadline, or nothing if there is none; zero for a locked entry that is past it} */
    Optional<Duration> timeLeft();
}
