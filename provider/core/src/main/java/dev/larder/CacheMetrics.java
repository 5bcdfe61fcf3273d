package dev.larder;

import java.time.Duration;

/** A snapshot of a cache's figures. Its size, its refreshes and every kind of failure are always counted; the rest
 * needs statistics to be on. */
public interface CacheMetrics {
    /** {@return the items and query pages that the cache holds} */
    long entries();

    /** {@return their size, by the weigher or else by estimate} */
    long bytes();

    /** {@return all reads of items and pages, including those that went around the cache} */
    long requests();

    /** {@return the reads of items that the cache served} */
    long itemHits();

    /** {@return the reads of items that the cache could have served, but did not} */
    long itemMisses();

    /** {@return the reads of pages that the cache served} */
    long queryHits();

    /** {@return the reads of pages that the cache could have served, but did not} */
    long queryMisses();

    /** {@return the share of hits among item reads that may use the cache, from 0 to 1} */
    double itemHitRate();

    /** {@return the share of hits among page reads that may use the cache, from 0 to 1} */
    double queryHitRate();

    /** {@return the items written, not counting loads} */
    long puts();

    /** {@return the items removed, not counting expiry and eviction} */
    long removals();

    /** {@return the entries that left to make room} */
    long evictedEntries();

    /** {@return their size} */
    long evictedBytes();

    /** {@return the entries that reached their deadline} */
    long expiredEntries();

    /** {@return the items that a read found too old} */
    long staleItems();

    /** {@return the pages that a read found too old} */
    long staleQueries();

    /** {@return the part of {@link #bytes} that is kept in this JVM's heap} */
    long heapBytes();

    /** {@return the reads that the heap in front of Redis or a disk served} */
    long localHits();

    /** {@return the reads that the disk served} */
    long diskHits();

    /** {@return the keys and pages that a source was asked for, refreshes included} */
    long loads();

    /** {@return how many of those failed} */
    long loadFailures();

    /** {@return the time that the successful loads took; loads of under 0.1 ms are sampled} */
    Duration loadTime();

    /** {@return the reloads of entries that were due for a refresh, failed ones included} */
    long refreshes();

    /** {@return how many of those failed} */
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

    /** {@return the hits times the mean time of a load, for items and pages each} */
    Duration loadTimeSaved();

    /** {@return what another capacity would do to the hit rate} */
    SizingAdvice sizingAdvice();
}
