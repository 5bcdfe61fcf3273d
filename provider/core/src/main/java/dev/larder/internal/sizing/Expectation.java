package dev.larder.internal.sizing;

/**
 * The range of hits that the sample predicted for all reads so far, each at the capacity that the cache had then. A
 * real count outside this range has a cause that reads do not show, such as expiry, removals or writes.
 */
record Expectation(double reads, double fewestHits, double mostHits) {
    static final Expectation NONE = new Expectation(0, 0, 0);

    /** Distances are known to within about this share, which decides every hit of a loop that only just fits. */
    private static final double TOLERANCE = 0.06;

    Expectation plus(ReuseHistogram histogram, long capacity) {
        if (capacity <= 0) {
            return this;
        }
        double added = histogram.reads();
        return new Expectation(
                reads + added,
                fewestHits + added * histogram.hitRateAt(capacity * (1 - TOLERANCE)),
                mostHits + added * histogram.hitRateAt(capacity * (1 + TOLERANCE)));
    }

    /** The expected hit rate that is closest to the real one. */
    double nearest(double realHitRate) {
        return reads > 0 ? Math.max(fewestHits / reads, Math.min(mostHits / reads, realHitRate)) : realHitRate;
    }

    /** The histogram's hit rate at the capacity, from the same place in its range as the real rate has in this one. */
    double presentHitRate(ReuseHistogram histogram, long capacity, double realHitRate) {
        double place =
                mostHits > fewestHits ? (nearest(realHitRate) * reads - fewestHits) / (mostHits - fewestHits) : 0.5;
        Expectation present = NONE.plus(histogram, capacity);
        return (present.fewestHits + place * (present.mostHits - present.fewestHits)) / Math.max(1, present.reads);
    }
}
