package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.time.Duration;

/**
 * The copies that a JVM keeps of a shared cache's entries.
 *
 * @param maxEntries the most copies to keep
 * @param timeout the longest that a copy is used, with or without notifications
 * @param notifications whether changes on the server end copies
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

    /** {@return 10,000 copies for 300 seconds each, with notifications, polled every 300 seconds if not pushed} */
    public static LocalCacheSettings defaults() {
        return new LocalCacheSettings(10_000, Duration.ofMinutes(5), true, Duration.ofMinutes(5));
    }
}
