package dev.larder.micrometer;

import dev.larder.CacheMetrics;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import io.micrometer.core.instrument.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToDoubleFunction;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a cache's metrics for its meters. An exception from one counter would fail the scrape of the whole registry,
 * so a cache that closes meanwhile, or whose store fails, repeats its last figures.
 *
 * <p>A snapshot of a cache on Redis scans the server, so the meters of one scrape share it. A registry does not say when
 * a scrape begins, but reads each meter once in it: a meter that comes back for more begins the next. Any other cache's
 * snapshot is cheap, and each read takes its own.
 */
final class Snapshots {
    private static final Duration LONGEST_SHARING = Duration.ofSeconds(1);

    private final LarderCache<?, ?> cache;
    private final boolean shared;
    private final Clock clock;

    /** Guards the fields below. Snapshots are taken under it, so that no counter is seen to go back. */
    private final Lock lock = new ReentrantLock();

    /** The figures that were read since the last attempt at a snapshot. */
    private final Set<ToDoubleFunction<CacheMetrics>> served = new HashSet<>();

    private long attemptEnded;
    private @Nullable CacheMetrics last;

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    Snapshots(LarderCache<?, ?> cache, Clock clock) {
        this.cache = cache;
        this.shared =
                cache.getConfiguration(LarderConfiguration.class).getRedis().isPresent();
        this.clock = clock;
    }

    /** Each meter must pass a function of its own, and always the same one. */
    double read(ToDoubleFunction<CacheMetrics> figure) {
        lock.lock();
        try {
            if (!mayShareWith(figure)) {
                refresh();
            }
            served.add(figure);
            return last == null ? Double.NaN : figure.applyAsDouble(last);
        } finally {
            lock.unlock();
        }
    }

    private boolean mayShareWith(ToDoubleFunction<CacheMetrics> figure) {
        return shared
                && !served.isEmpty()
                && !served.contains(figure)
                && clock.monotonicTime() - attemptEnded < LONGEST_SHARING.toNanos();
    }

    private void refresh() {
        try {
            last = cache.metrics();
        } catch (IllegalStateException | CacheException unavailable) {
            // The failure is shared too, or a scrape would wait out the server's timeout once for each meter.
        }
        served.clear();
        attemptEnded = clock.monotonicTime();
    }
}
