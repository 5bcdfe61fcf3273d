package dev.larder.internal.jcache.stats;

import dev.larder.EvictionPolicy;
import dev.larder.internal.concurrent.Counter;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.sizing.ReuseSampler;
import dev.larder.internal.store.InternalKey;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import javax.cache.management.CacheStatisticsMXBean;
import org.jspecify.annotations.Nullable;

/** A cache's counters. They are exact, and cost nothing while they are off. */
public final class Statistics implements CacheStatisticsMXBean {
    private static final int READS_BETWEEN_REPORTS = 2048;
    private static final int EXACT_EVICTION_SIZES = 4096;
    private static final int SIZES_BETWEEN_DOUBLINGS = 1024;
    private static final int LONGEST_SIZE_ODDS = 256;

    public final ReadCounts items = new ReadCounts();
    public final MeanTime getTime = new MeanTime();
    public final MeanTime putTime = new MeanTime();
    public final MeanTime removeTime = new MeanTime();
    public final Counter bypassedReads = new Counter();
    final Counter evictedBytes = new Counter();
    public final Counter expirations = new Counter();
    public final Counter loads = new Counter();
    public final Counter loadFailures = new Counter();
    public final Counter refreshes = new Counter();
    public final Counter refreshFailures = new Counter();
    public final Counter staleValuesServed = new Counter();
    public final Counter outages = new Counter();
    public final Counter fallbackLoads = new Counter();
    public final Counter undecodableValues = new Counter();
    public final Counter localHits = new Counter();
    public final Counter diskHits = new Counter();

    /** A level, which clearing leaves alone. */
    public final Counter serversDown = new Counter();

    private final LongSupplier capacity;
    private final EvictionPolicy policy;

    // Made on first use, since most caches never need them.
    private volatile @Nullable ReadCounts pages;
    private volatile @Nullable ReuseSampler reuse;

    private final Counter checksOfPresent = new Counter();
    private final Counter checksOfAbsent = new Counter();
    public final Counter puts = new Counter();
    public final Counter removals = new Counter();

    private volatile boolean enabled;

    // One evicted entry in so many is estimated. Races on these two only move the moment at which the odds double.
    private int sizeOdds = 1;
    private int sizesUntilDoubling = EXACT_EVICTION_SIZES;

    /** What is counted for items and for query pages alike. */
    public static final class ReadCounts {
        final Counter hits = new Counter();
        final Counter misses = new Counter();
        public final Counter stale = new Counter();
        final Counter evictions = new Counter();
        public final MeanTime loadTime = new MeanTime();

        private void clear() {
            List.of(hits, misses, stale, evictions).forEach(Counter::reset);
            loadTime.clear();
        }
    }

    public Statistics(LongSupplier capacity, EvictionPolicy policy) {
        this.policy = policy;
        this.capacity = capacity;
    }

    ReadCounts pages() {
        ReadCounts counts = pages;
        return counts != null ? counts : makePages();
    }

    private synchronized ReadCounts makePages() {
        ReadCounts counts = Objects.requireNonNullElseGet(pages, ReadCounts::new);
        pages = counts;
        return counts;
    }

    ReuseSampler reuse() {
        ReuseSampler sampler = reuse;
        return sampler != null ? sampler : makeReuse();
    }

    private synchronized ReuseSampler makeReuse() {
        ReuseSampler sampler = Objects.requireNonNullElseGet(reuse, () -> new ReuseSampler(capacity, policy));
        reuse = sampler;
        return sampler;
    }

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public ReadCounts of(Object key) {
        return InternalKey.isItem(key) ? items : pages();
    }

    public long start(MeanTime timer) {
        return enabled ? timer.start() : MeanTime.NOT_TIMED;
    }

    /** The standard times are those of items. */
    public long startRead(Object key) {
        long start = start(getTime);
        return start == MeanTime.NOT_TIMED || InternalKey.isItem(key) ? start : MeanTime.NOT_TIMED;
    }

    public void count(Counter counter, int amount) {
        if (enabled) {
            counter.add(amount);
        }
    }

    public void read(Object key, boolean hit) {
        if (enabled) {
            ReadCounts counts = of(key);
            long count = (hit ? counts.hits : counts.misses).increment();
            ReuseSampler sampler = reuse();
            if (!sampler.isResting()) {
                sampler.read(key.hashCode());
            } else if ((count & (READS_BETWEEN_REPORTS - 1)) == 0) {
                sampler.missed(READS_BETWEEN_REPORTS);
            }
        }
    }

    /** An iterator's step is a hit, but no use of the entry, so it says nothing of the right size. */
    public void iterated() {
        if (enabled) {
            items.hits.increment();
        }
    }

    /** A write's look at the old value. JCache counts it as a get, but it says nothing of how well reads hit. */
    public void checked(boolean present) {
        count(present ? checksOfPresent : checksOfAbsent, 1);
    }

    /** An entry that was never weighed is estimated now, and by an ever smaller sample once there have been many. */
    public void evicted(Object key, Object value, long weight) {
        of(key).evictions.increment();
        if (weight >= 0) {
            evictedBytes.add(weight);
            return;
        }
        int odds = sizeOdds;
        if ((ThreadLocalRandom.current().nextInt() & (odds - 1)) == 0) {
            evictedBytes.add(odds * Sizes.ofEntry(key, value));
            if (odds < LONGEST_SIZE_ODDS && --sizesUntilDoubling <= 0) {
                sizesUntilDoubling = SIZES_BETWEEN_DOUBLINGS;
                sizeOdds = 2 * odds;
            }
        }
    }

    @Override
    public void clear() {
        items.clear();
        pages().clear();
        List.of(getTime, putTime, removeTime).forEach(MeanTime::clear);
        List.of(bypassedReads, evictedBytes, expirations, checksOfPresent, checksOfAbsent, puts, removals)
                .forEach(Counter::reset);
        List.of(loads, loadFailures, refreshes, refreshFailures, staleValuesServed)
                .forEach(Counter::reset);
        List.of(outages, fallbackLoads, undecodableValues, localHits, diskHits).forEach(Counter::reset);
        reuse().clear();
    }

    @Override
    public long getCacheHits() {
        return items.hits.sum() + checksOfPresent.sum();
    }

    @Override
    public long getCacheMisses() {
        return items.misses.sum() + checksOfAbsent.sum();
    }

    @Override
    public long getCacheGets() {
        return getCacheHits() + getCacheMisses();
    }

    @Override
    public float getCacheHitPercentage() {
        return (float) (100 * share(getCacheHits(), getCacheMisses()));
    }

    @Override
    public float getCacheMissPercentage() {
        return (float) (100 * share(getCacheMisses(), getCacheHits()));
    }

    static double share(long part, long rest) {
        return part == 0 ? 0 : (double) part / (double) (part + rest);
    }

    @Override
    public long getCachePuts() {
        return puts.sum();
    }

    @Override
    public long getCacheRemovals() {
        return removals.sum();
    }

    @Override
    public long getCacheEvictions() {
        return items.evictions.sum();
    }

    @Override
    public float getAverageGetTime() {
        return getTime.micros();
    }

    @Override
    public float getAveragePutTime() {
        return putTime.micros();
    }

    @Override
    public float getAverageRemoveTime() {
        return removeTime.micros();
    }
}
