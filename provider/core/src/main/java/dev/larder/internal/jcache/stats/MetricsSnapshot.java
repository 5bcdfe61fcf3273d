package dev.larder.internal.jcache.stats;

import dev.larder.CacheMetrics;
import dev.larder.SizingAdvice;
import dev.larder.internal.store.Space;
import java.time.Duration;

/** A cache's metrics at one moment. */
public record MetricsSnapshot(
        long entries,
        long bytes,
        long bypassedReads,
        long itemHits,
        long itemMisses,
        long queryHits,
        long queryMisses,
        long puts,
        long removals,
        long evictedEntries,
        long evictedBytes,
        long expiredEntries,
        long staleItems,
        long staleQueries,
        Duration loadTimeSaved,
        SizingAdvice sizingAdvice)
        implements CacheMetrics {

    public static MetricsSnapshot of(Statistics statistics, Space.Usage usage) {
        Statistics.ReadCounts items = statistics.items;
        Statistics.ReadCounts pages = statistics.pages;
        long itemHits = items.hits.sum();
        long itemMisses = items.misses.sum();
        long queryHits = pages.hits.sum();
        long queryMisses = pages.misses.sum();
        double savedMicros = (double) itemHits * items.loadTime.micros() + (double) queryHits * pages.loadTime.micros();
        return new MetricsSnapshot(
                usage.entries(),
                usage.bytes(),
                statistics.bypassedReads.sum(),
                itemHits,
                itemMisses,
                queryHits,
                queryMisses,
                statistics.getCachePuts(),
                statistics.getCacheRemovals(),
                items.evictions.sum() + pages.evictions.sum(),
                statistics.evictedBytes.sum(),
                statistics.expirations.sum(),
                items.stale.sum(),
                pages.stale.sum(),
                Duration.ofNanos(Math.round(savedMicros * 1000)),
                statistics.reuse.advice(itemHits + queryHits, itemMisses + queryMisses));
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
