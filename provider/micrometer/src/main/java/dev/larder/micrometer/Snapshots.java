package dev.larder.micrometer;

import dev.larder.CacheMetrics;
import dev.larder.LarderCache;
import java.util.HashSet;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a cache's metrics for its meters. The meters of one scrape share a snapshot, which may cost a trip to a server.
 * Any other read takes its own, so that it sees the operation just before it.
 *
 * <p>An exception from one counter would fail the scrape of the whole registry, so a cache that closes meanwhile, or
 * whose server is away, repeats its last figures.
 */
final class Snapshots {
    private static final long LONGEST_SHARING_NANOS = 1_000_000_000;
    private static final int FRAMES_SEARCHED = 64;
    private static final Set<String> SCRAPING_METHODS = Set.of("scrape", "publish", "pollMetersToRollover");

    private final LarderCache<?, ?> cache;
    private volatile @Nullable CacheMetrics last;
    private volatile @Nullable Scrape scrape;

    /** Only the scraping thread touches the set. */
    private record Scrape(
            long thread, long takenAt, @Nullable CacheMetrics metrics, Set<ToDoubleFunction<CacheMetrics>> served) {

        /** A figure that is asked for a second time belongs to the next scrape. */
        boolean serve(ToDoubleFunction<CacheMetrics> figure) {
            return thread == Thread.currentThread().getId()
                    && System.nanoTime() - takenAt < LONGEST_SHARING_NANOS
                    && served.add(figure);
        }
    }

    Snapshots(LarderCache<?, ?> cache) {
        this.cache = cache;
    }

    double read(ToDoubleFunction<CacheMetrics> figure) {
        CacheMetrics metrics = isScraping() ? shared(figure) : take();
        return metrics == null ? Double.NaN : figure.applyAsDouble(metrics);
    }

    /** Micrometer tells a meter nothing of a scrape, so only the callers show one. */
    private static boolean isScraping() {
        return StackWalker.getInstance()
                .walk(frames -> frames.limit(FRAMES_SEARCHED)
                        .anyMatch(frame -> (frame.getClassName().startsWith("io.micrometer.")
                                        || frame.getClassName().startsWith("io.prometheus."))
                                && SCRAPING_METHODS.contains(frame.getMethodName())));
    }

    private @Nullable CacheMetrics shared(ToDoubleFunction<CacheMetrics> figure) {
        Scrape current = scrape;
        if (current == null || !current.serve(figure)) {
            CacheMetrics metrics = take();
            current = new Scrape(
                    Thread.currentThread().getId(), System.nanoTime(), metrics, new HashSet<>(Set.of(figure)));
            scrape = current;
        }
        return current.metrics();
    }

    private @Nullable CacheMetrics take() {
        try {
            CacheMetrics metrics = cache.metrics();
            last = metrics;
            return metrics;
        } catch (IllegalStateException | CacheException unavailable) {
            return last;
        }
    }
}
