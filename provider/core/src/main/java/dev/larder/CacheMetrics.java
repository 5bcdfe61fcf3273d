package dev.larder;

import java.time.Duration;

/** A snapshot of a cache's figures. All but {@link #entries} and {@link #bytes} need statistics to be on. */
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

    /** {@return the hits times the mean time of a load, for items and pages each} */
    Duration loadTimeSaved();

    /** {@return what another capacity would do to the hit rate} */
    SizingAdvice sizingAdvice();
}
