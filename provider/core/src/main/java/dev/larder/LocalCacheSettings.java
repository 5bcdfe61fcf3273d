package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.time.Duration;

/**
 * Settings for the copies that a JVM keeps of a cache on Redis, so that a hit needs no round trip. Pass them to
 * {@link RedisSettings#withLocalCache}.
 *
 * @param maxEntries the most copies to keep
 * @param timeout the longest that a copy is used, with or without notifications
 * @param notifications whether a change on the server invalidates the copy
 * @param pollInterval how often to ask for changes where the server does not push them
 */
public record LocalCacheSettings(long maxEntries, Duration timeout, boolean notifications, Duration pollInterval)
        implements Serializable {

    /**
     * Checks the settings.
     *
     * @param maxEntries at least 1
     * @param timeout above zero
     * @param notifications on or off
     * @param pollInterval above zero
     */
    public LocalCacheSettings {
        Arguments.positive(maxEntries, "maxEntries");
        Arguments.positive(timeout, "timeout");
        Arguments.positive(pollInterval, "pollInterval");
    }

    /**
     * {@return settings for 10,000 copies, with notifications, and with a timeout and a poll interval of 300 seconds}
     */
    public static LocalCacheSettings defaults() {
        return new LocalCacheSettings(10_000, Duration.ofMinutes(5), true, Duration.ofMinutes(5));
    }
}
