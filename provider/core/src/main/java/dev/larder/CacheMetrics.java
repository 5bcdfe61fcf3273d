package dev.larder;

import java.time.Duration;

/**
 * A snapshot of a cache's figures, from {@link LarderCache#metrics}. Its size, its refreshes and every kind of failure
 * are always counted; the rest needs statistics to be on.
 *
 * <p>An <em>item</em> is an ordinary entry, and a <em>page</em> is a page of a {@link Query}'s results. Reads that
 * bypass the cache, as {@link RequestOptions} can ask, are neither hits nor misses.
 */
public interface CacheMetrics {
    /** {@return the items and query pages that the cache holds} */
    long entries();

    /** {@return the size of the cache's entries in bytes, by the weigher or else by estimate} */
    long bytes();

    /** {@return all reads of items and pages, including those that bypassed the cache} */
    long requests();

    /** {@return the reads of items that the cache served} */
    long itemHits();

    /** {@return the reads of items that found no usable value in the cache} */
    long itemMisses();

    /** {@return the reads of pages that the cache served} */
    long queryHits();

    /** {@return the reads of pages that found no usable page in the cache} */
    long queryMisses();

    /** {@return the share of hits among the hits and misses of items, from 0 to 1} */
    double itemHitRate();

    /** {@return the share of hits among the hits and misses of pages, from 0 to 1} */
    double queryHitRate();

    /** {@return the items written, not counting loads} */
    long puts();

    /** {@return the items removed, not counting expiry and eviction} */
    long removals();

    /** {@return the entries that left to make room} */
    long evictedEntries();

    /** {@return the size of the evicted entries, in bytes} */
    long evictedBytes();

    /** {@return the entries that reached their deadline} */
    long expiredEntries();

    /** {@return the items that a read found too old} */
    long staleItems();

    /** {@return the pages that a read found too old} */
    long staleQueries();

    /** {@return the part of {@link #bytes} that is kept in this JVM's heap} */
    long heapBytes();

    /** {@return the hits in the local cache of a cache on Redis, or in the heap part of a cache on disk} */
    long localHits();

    /** {@return the reads that the disk served} */
    long diskHits();

    /** {@return the keys and pages that a source was asked for, refreshes included} */
    long loads();

    /** {@return how many of the {@link #loads} failed} */
    long loadFailures();

    /** {@return the time that the successful loads took; loads of under 0.1 ms are sampled} */
    Duration loadTime();

    /** {@return the reloads of entries that were due for a refresh, failed ones included} */
    long refreshes();

    /** {@return how many of the {@link #refreshes} failed} */
    long refreshFailures();

    /** {@return the entries whose latest reload failed, which is the figure to alert on} */
    long failingEntries();

    /** {@return the reads that were served an old value because its source was failing} */
    long staleValuesServed();

    /** {@return how often a Redis server of this cache has stopped answering} */
    long outages();

    /** {@return the Redis servers of this cache that do not answer now} */
    long serversDown();

    /** {@return the keys and pages that were loaded without being stored, because Redis was down} */
    long fallbackLoads();

    /** {@return the reads of values that could not be decoded, and were taken for misses} */
    long undecodableValues();

    /**
     * {@return an estimate of the loading time that hits have saved: hits times the mean time of a load, worked out
     * separately for items and pages}
     */
    Duration loadTimeSaved();

    /** {@return what another capacity would do to the hit rate} */
    SizingAdvice sizingAdvice();
}
