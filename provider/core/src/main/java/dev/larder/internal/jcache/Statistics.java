package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Counter;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.sizing.ReuseSampler;
import dev.larder.internal.store.PageKey;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import javax.cache.management.CacheStatisticsMXBean;

/** A cache's counters. They are exact, and cost nothing while they are off. */
final class Statistics implements CacheStatisticsMXBean {
    private static final int READS_BETWEEN_REPORTS = 2048;
    private static final int EXACT_EVICTION_SIZES = 4096;
    private static final int EVICTION_SIZE_ODDS = 32;

    final ReadCounts items = new ReadCounts();
    final ReadCounts pages = new ReadCounts();
    final MeanTime getTime = new MeanTime();
    final MeanTime putTime = new MeanTime();
    final MeanTime removeTime = new MeanTime();
    final LongAdder bypassedReads = new LongAdder();
    final LongAdder evictedBytes = new LongAdder();
    final LongAdder expirations = new LongAdder();
    final ReuseSampler reuse;

    private final LongAdder checksOfPresent = new LongAdder();
    private final LongAdder checksOfAbsent = new LongAdder();
    private final Counter puts = new Counter();
    private final LongAdder removals = new LongAdder();

    /** The benchmarks switch this off to learn what the advice costs. */
    private final boolean advisesOnSize = !"false".equals(System.getProperty("dev.larder.sizingAdvice"));

    private volatile boolean enabled;

    /** A race on it only moves the moment at which sampling begins. */
    private int estimatedEvictions;

    /** What is counted for items and for query pages alike. */
    static final class ReadCounts {
        final Counter hits = new Counter();
        final Counter misses = new Counter();
        final LongAdder stale = new LongAdder();
        final Counter evictions = new Counter();
        final MeanTime loadTime = new MeanTime();

        private void clear() {
            List.of(hits, misses, evictions).forEach(Counter::reset);
            stale.reset();
            loadTime.clear();
        }
    }

    Statistics(LongSupplier capacity) {
        reuse = new ReuseSampler(capacity);
    }

    boolean isEnabled() {
        return enabled;
    }

    void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    ReadCounts of(Object key) {
        return key instanceof PageKey ? pages : items;
    }

    long start(MeanTime timer) {
        return enabled ? timer.start() : MeanTime.NOT_TIMED;
    }

    void count(LongAdder counter, int amount) {
        if (enabled) {
            counter.add(amount);
        }
    }

    void read(Object key, boolean hit) {
        if (enabled) {
            read(of(key), key, hit);
        }
    }

    /** For a caller that has found statistics to be on. */
    void read(ReadCounts counts, Object key, boolean hit) {
        long count = (hit ? counts.hits : counts.misses).increment();
        if (!advisesOnSize) {
            return;
        }
        if (!reuse.isResting()) {
            reuse.read(key.hashCode());
        } else if ((count & (READS_BETWEEN_REPORTS - 1)) == 0) {
            reuse.missed(READS_BETWEEN_REPORTS);
        }
    }

    /** An iterator's step is a hit, but no use of the entry, so it says nothing of the right size. */
    void iterated() {
        if (enabled) {
            items.hits.increment();
        }
    }

    /** A write's look at the old value. JCache counts it as a get, but it says nothing of how well reads hit. */
    void checked(boolean present) {
        count(present ? checksOfPresent : checksOfAbsent, 1);
    }

    void put() {
        if (enabled) {
            puts.increment();
        }
    }

    void removed() {
        count(removals, 1);
    }

    /** An entry that was never weighed is estimated now, and only by sample once there have been many. */
    void evicted(Object key, Object value, long weight) {
        if (!enabled) {
            return;
        }
        of(key).evictions.increment();
        if (weight >= 0) {
            evictedBytes.add(weight);
        } else if (estimatedEvictions < EXACT_EVICTION_SIZES) {
            estimatedEvictions++;
            evictedBytes.add(Sizes.ofEntry(key, value));
        } else if (ThreadLocalRandom.current().nextInt(EVICTION_SIZE_ODDS) == 0) {
            evictedBytes.add(EVICTION_SIZE_ODDS * Sizes.ofEntry(key, value));
        }
    }

    @Override
    public void clear() {
        items.clear();
        pages.clear();
        List.of(getTime, putTime, removeTime).forEach(MeanTime::clear);
        List.of(bypassedReads, evictedBytes, expirations, checksOfPresent, checksOfAbsent, removals)
                .forEach(LongAdder::reset);
        puts.reset();
        reuse.clear();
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
