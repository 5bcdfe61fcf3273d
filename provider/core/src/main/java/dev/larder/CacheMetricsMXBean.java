package dev.larder;

/**
 * {@link CacheMetrics} over JMX, as {@code dev.larder:type=CacheMetrics,CacheManager=URI,Cache=NAME}, with the cache's
 * bounds. It is registered while statistics or management are on.
 */
public interface CacheMetricsMXBean {
    /** {@return the items and query pages that the cache holds} */
    long getEntries();

    /** {@return the size of the cache's entries, in bytes} */
    long getBytes();

    /** {@return all reads of items and pages} */
    long getRequests();

    /** {@return the hit rate of items, from 0 to 1} */
    double getItemHitRate();

    /** {@return the hit rate of pages, from 0 to 1} */
    double getQueryHitRate();

    /** {@return the entries that left to make room} */
    long getEvictedEntries();

    /** {@return the size of the evicted entries, in bytes} */
    long getEvictedBytes();

    /** {@return the entries that reached their deadline} */
    long getExpiredEntries();

    /** {@return the items that a read found too old} */
    long getStaleItems();

    /** {@return the pages that a read found too old} */
    long getStaleQueries();

    /** {@return the milliseconds of loading that hits have saved} */
    long getLoadTimeSavedMillis();

    /** {@return the name of the {@link SizingAdvice.Verdict}} */
    String getSizingVerdict();

    /** {@return the predicted hit rate at half the capacity, or NaN if there is not enough data} */
    double getHitRateAtHalfCapacity();

    /** {@return the predicted hit rate at twice the capacity, or NaN if there is not enough data} */
    double getHitRateAtTwiceCapacity();

    /** {@return the predicted hit rate at four times the capacity, or NaN if there is not enough data} */
    double getHitRateAtFourTimesCapacity();

    /** {@return {@link CacheMetrics#heapBytes}} */
    long getHeapBytes();

    /** {@return {@link CacheMetrics#localHits}} */
    long getLocalHits();

    /** {@return {@link CacheMetrics#diskHits}} */
    long getDiskHits();

    /** {@return {@link CacheMetrics#loads}} */
    long getLoads();

    /** {@return {@link CacheMetrics#loadFailures}} */
    long getLoadFailures();

    /** {@return {@link CacheMetrics#loadTime} in milliseconds} */
    long getLoadTimeMillis();

    /** {@return {@link CacheMetrics#refreshes}} */
    long getRefreshes();

    /** {@return {@link CacheMetrics#refreshFailures}} */
    long getRefreshFailures();

    /** {@return {@link CacheMetrics#failingEntries}} */
    long getFailingEntries();

    /** {@return {@link CacheMetrics#staleValuesServed}} */
    long getStaleValuesServed();

    /** {@return {@link CacheMetrics#outages}} */
    long getOutages();

    /** {@return {@link CacheMetrics#serversDown}} */
    long getServersDown();

    /** {@return {@link CacheMetrics#fallbackLoads}} */
    long getFallbackLoads();

    /** {@return {@link CacheMetrics#undecodableValues}} */
    long getUndecodableValues();

    /** {@return the bound on entries, or 0 if there is none} */
    long getMaxEntries();

    /**
     * As {@link LarderCache#setMaxEntries}.
     *
     * @param maxEntries at least 1
     */
    void setMaxEntries(long maxEntries);

    /** {@return the bound on bytes, or 0 if there is none} */
    long getMaxBytes();

    /**
     * As {@link LarderCache#setMaxBytes}.
     *
     * @param maxBytes at least 1
     */
    void setMaxBytes(long maxBytes);
}
