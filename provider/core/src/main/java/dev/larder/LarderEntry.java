package dev.larder;

import java.time.Duration;
import java.util.Optional;
import javax.cache.Cache;

/**
 * An entry as it was when it was read, from {@link LarderCache#getEntry} or by unwrapping an iterator's entry. The age of
 * an iterator's entry without a deadline is taken when it is unwrapped.
 *
 * @param <K> the type of the key
 * @param <V> the type of the value
 */
public interface LarderEntry<K, V> extends Cache.Entry<K, V> {
    /** {@return a number that changes on every write and never repeats for this key, even after a remove} */
    long version();

    /** {@return the time since the last write, or since the start of the load; a little too high, never too low} */
    Duration age();

    /** {@return the time until the deadline, or nothing if there is none; zero for a locked entry that is past it} */
    Optional<Duration> timeLeft();
}
