package dev.larder.redis.testing;

import dev.larder.testing.Task;
import java.time.Duration;
import java.util.concurrent.Callable;
import javax.cache.CacheException;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what a server or another node does. A server's clock cannot be moved, so these tests wait for it too. */
public final class Eventually {
    private Eventually() {}

    private static ConditionFactory patiently() {
        return Task.eventually().atMost(Duration.ofSeconds(40)).pollInterval(Duration.ofMillis(10));
    }

    public static void until(Callable<Boolean> condition) {
        patiently().until(condition);
    }

    public static void passes(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    /** As {@link #passes}, while calls may still fail. */
    public static void recovers(ThrowingRunnable assertion) {
        patiently().ignoreExceptionsInstanceOf(CacheException.class).untilAsserted(assertion);
    }

    public static void afterAtLeast(Duration time) {
        long start = System.nanoTime();
        until(() -> System.nanoTime() - start > time.toNanos());
    }
}
