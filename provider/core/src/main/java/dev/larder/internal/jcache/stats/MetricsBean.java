package dev.larder.internal.jcache.stats;

import dev.larder.CacheMetrics;
import dev.larder.CacheMetricsMXBean;
import java.util.function.Supplier;

/** Shows a cache's metrics over JMX. */
public final class MetricsBean implements CacheMetricsMXBean {
    private final Supplier<CacheMetrics> metrics;

    public MetricsBean(Supplier<CacheMetrics> metrics) {
        this.metrics = metrics;
    }

    @Override
    public long getEntries() {
        return metrics.get().entries();
    }

    @Override
    public long getBytes() {
        return metrics.get().bytes();
    }

    @Override
    public long getRequests() {
        return metrics.get().requests();
    }

    @Override
    public double getItemHitRate() {
        return metrics.get().itemHitRate();
    }

    @Override
    public double getQueryHitRate() {
        return metrics.get().queryHitRate();
    }

    @Override
    public long getEvictedEntries() {
        return metrics.get().evictedEntries();
    }

    @Override
    public long getEvictedBytes() {
        return metrics.get().evictedBytes();
    }

    @Override
    public long getExpiredEntries() {
        return metrics.get().expiredEntries();
    }

    @Override
    public long getStaleItems() {
        return metrics.get().staleItems();
    }

    @Override
    public long getStaleQueries() {
        return metrics.get().staleQueries();
    }

    @Override
    public long getLoadTimeSavedMillis() {
        return metrics.get().loadTimeSaved().toMillis();
    }

    @Override
    public String getSizingVerdict() {
        return metrics.get().sizingAdvice().verdict().name();
    }

    @Override
    public double getHitRateAtHalfCapacity() {
        return hitRateAt(0.5);
    }

    @Override
    public double getHitRateAtTwiceCapacity() {
        return hitRateAt(2);
    }

    @Override
    public double getHitRateAtFourTimesCapacity() {
        return hitRateAt(4);
    }

    private double hitRateAt(double timesCapacity) {
        return metrics.get().sizingAdvice().hitRateAt(timesCapacity).orElse(Double.NaN);
    }
}
