package dev.larder.micrometer;

import dev.larder.CacheMetrics;
import dev.larder.LarderCache;
import java.util.function.ToDoubleFunction;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a cache's metrics for its meters. An exception from one counter would fail the scrape of the whole registry,
 * so a cache that closes meanwhile, or whose server is away, repeats its last figures.
 */
final class Snapshots {
    private final LarderCache<?, ?> cache;
    private volatile @Nullable CacheMetrics last;

    Snapshots(LarderCache<?, ?> cache) {
        this.cache = cache;
    }

    double read(ToDoubleFunction<CacheMetrics> figure) {
        CacheMetrics metrics;
        try {
            metrics = cache.metrics();
            last = metrics;
        } catch (IllegalStateException | CacheException unavailable) {
            metrics = last;
        }
        return metrics == null ? Double.NaN : figure.applyAsDouble(metrics);
    }
}
