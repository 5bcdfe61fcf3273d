package dev.larder;

/**
 * {@link CacheMetrics} over JMX, as {@code dev.larder:type=CacheMetrics,CacheManager=URI,Cache=NAME}, while the cache's
 * statistics are on.
 */
public interface CacheMetricsMXBean {
    /** {@return the items and query pages that the cache holds} */
    long getEntries();

    /** {@return their size} */
    long getBytes();

    /** {@return all reads of items and pages} */
    long getRequests();

    /** {@return the hit rate of items, from 0 to 1} */
    double getItemHitRate();

    /** {@return the hit rate of pages, from 0 to 1} */
    double getQueryHitRate();

    /** {@return the entries that left to make room} */
    long getEvictedEntries();

    /** {@return their size} */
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
}
