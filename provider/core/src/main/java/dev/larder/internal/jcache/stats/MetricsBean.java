package dev.larder.internal.jcache.stats;

import dev.larder.CacheMetricsMXBean;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.util.function.Supplier;

/** Shows a cache's metrics over JMX, and lets its bounds be changed there. */
public final class MetricsBean implements CacheMetricsMXBean {
    private final LarderCache<?, ?> cache;
    private final Supplier<LarderConfiguration<?, ?>> configuration;

    public MetricsBean(LarderCache<?, ?> cache, Supplier<LarderConfiguration<?, ?>> configuration) {
        this.cache = cache;
        this.configuration = configuration;
    }

    @Override
    public long getEntries() {
        return cache.metrics().entries();
    }

    @Override
    public long getBytes() {
        return cache.metrics().bytes();
    }

    @Override
    public long getRequests() {
        return cache.metrics().requests();
    }

    @Override
    public double getItemHitRate() {
        return cache.metrics().itemHitRate();
    }

    @Override
    public double getQueryHitRate() {
        return cache.metrics().queryHitRate();
    }

    @Override
    public long getEvictedEntries() {
        return cache.metrics().evictedEntries();
    }

    @Override
    public long getEvictedBytes() {
        return cache.metrics().evictedBytes();
    }

    @Override
    public long getExpiredEntries() {
        return cache.metrics().expiredEntries();
    }

    @Override
    public long getStaleItems() {
        return cache.metrics().staleItems();
    }

    @Override
    public long getStaleQueries() {
        return cache.metrics().staleQueries();
    }

    @Override
    public long getLoadTimeSavedMillis() {
        return cache.metrics().loadTimeSaved().toMillis();
    }

    @Override
    public String getSizingVerdict() {
        return cache.metrics().sizingAdvice().verdict().name();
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

    @Override
    public long getHeapBytes() {
        return cache.metrics().heapBytes();
    }

    @Override
    public long getLocalHits() {
        return cache.metrics().localHits();
    }

    @Override
    public long getDiskHits() {
        return cache.metrics().diskHits();
    }

    @Override
    public long getLoads() {
        return cache.metrics().loads();
    }

    @Override
    public long getLoadFailures() {
        return cache.metrics().loadFailures();
    }

    @Override
    public long getLoadTimeMillis() {
        return cache.metrics().loadTime().toMillis();
    }

    @Override
    public long getRefreshes() {
        return cache.metrics().refreshes();
    }

    @Override
    public long getRefreshFailures() {
        return cache.metrics().refreshFailures();
    }

    @Override
    public long getFailingEntries() {
        return cache.metrics().failingEntries();
    }

    @Override
    public long getStaleValuesServed() {
        return cache.metrics().staleValuesServed();
    }

    @Override
    public long getOutages() {
        return cache.metrics().outages();
    }

    @Override
    public long getServersDown() {
        return cache.metrics().serversDown();
    }

    @Override
    public long getFallbackLoads() {
        return cache.metrics().fallbackLoads();
    }

    @Override
    public long getUndecodableValues() {
        return cache.metrics().undecodableValues();
    }

    @Override
    public long getMaxEntries() {
        return configuration.get().getMaxEntries().orElse(0);
    }

    @Override
    public void setMaxEntries(long maxEntries) {
        cache.setMaxEntries(maxEntries);
    }

    @Override
    public long getMaxBytes() {
        return configuration.get().getMaxBytes().orElse(0);
    }

    @Override
    public void setMaxBytes(long maxBytes) {
        cache.setMaxBytes(maxBytes);
    }

    private double hitRateAt(double timesCapacity) {
        return cache.metrics().sizingAdvice().hitRateAt(timesCapacity).orElse(Double.NaN);
    }
}
