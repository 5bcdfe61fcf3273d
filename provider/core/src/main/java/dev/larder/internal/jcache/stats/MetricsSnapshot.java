package dev.larder.internal.jcache.stats;

import dev.larder.CacheMetrics;
import dev.larder.SizingAdvice;
import dev.larder.internal.store.Space;
import java.time.Duration;

/** A cache's metrics at one moment. */
public record MetricsSnapshot(
        long entries,
        long bytes,
        long heapBytes,
        long bypassedReads,
        long itemHits,
        long itemMisses,
        long queryHits,
        long queryMisses,
        long localHits,
        long diskHits,
        long puts,
        long removals,
        long evictedEntries,
        long evictedBytes,
        long expiredEntries,
        long staleItems,
        long staleQueries,
        long loads,
        long loadFailures,
        Duration loadTime,
        Duration loadTimeSaved,
        long refreshes,
        long refreshFailures,
        long failingEntries,
        long staleValuesServed,
        long outages,
        long serversDown,
        long fallbackLoads,
        long undecodableValues,
        SizingAdvice sizingAdvice)
        implements CacheMetrics {

    public static MetricsSnapshot of(Statistics statistics, Space.Usage usage, long failingEntries) {
        Statistics.ReadCounts items = statistics.items;
        Statistics.ReadCounts pages = statistics.pages();
        long itemHits = items.hits.sum();
        long itemMisses = items.misses.sum();
        long queryHits = pages.hits.sum();
        long queryMisses = pages.misses.sum();
        double savedMicros = (double) itemHits * items.loadTime.micros() + (double) queryHits * pages.loadTime.micros();
        return new MetricsSnapshot(
                usage.entries(),
                usage.bytes(),
                usage.heapBytes(),
                statistics.bypassedReads.sum(),
                itemHits,
                itemMisses,
                queryHits,
                queryMisses,
                statistics.localHits.sum(),
                statistics.diskHits.sum(),
                statistics.getCachePuts(),
                statistics.getCacheRemovals(),
                items.evictions.sum() + pages.evictions.sum(),
                statistics.evictedBytes.sum(),
                statistics.expirations.sum(),
                items.stale.sum(),
                pages.stale.sum(),
                statistics.loads.sum(),
                statistics.loadFailures.sum(),
                Duration.ofNanos(items.loadTime.totalNanos() + pages.loadTime.totalNanos()),
                Duration.ofNanos(Math.round(savedMicros * 1000)),
                statistics.refreshes.sum(),
                statistics.refreshFailures.sum(),
                failingEntries,
                statistics.staleValuesServed.sum(),
                statistics.outages.sum(),
                Math.max(0, statistics.serversDown.sum()),
                statistics.fallbackLoads.sum(),
                statistics.undecodableValues.sum(),
                statistics.reuse().advice(itemHits + queryHits, itemMisses + queryMisses));
    }

    @Override
    public long requests() {
        return itemHits + itemMisses + queryHits + queryMisses + bypassedReads;
    }

    @Override
    public double itemHitRate() {
        return Statistics.share(itemHits, itemMisses);
    }

    @Override
    public double queryHitRate() {
        return Statistics.share(queryHits, queryMisses);
    }
}
