package dev.larder.internal.sizing;

import java.util.TreeSet;

/**
 * The share of reads whose key was read before, however long ago. It tells a cache that is many times too small from
 * one that no capacity would help. The number of distinct keys follows from how closely the smallest hashes lie.
 */
final class RepeatEstimate {
    private static final int KEPT = 128;

    private final TreeSet<Long> smallest = new TreeSet<>();
    private long limit = KeySample.EVERY_KEY;
    private double reads;
    private long samples;

    /** Adds a sampled read, which stands for {@code weight} reads. A key that was read lately is not new. */
    void add(int key, long distance, long weight) {
        reads += weight;
        samples++;
        long hash = Integer.toUnsignedLong(key);
        if (distance == KeySample.FAR && hash < limit && smallest.add(hash) && smallest.size() > KEPT) {
            limit = smallest.last();
            smallest.remove(limit);
        }
    }

    long samples() {
        return samples;
    }

    /** Takes the threshold under which keys are sampled. */
    double share(long threshold) {
        long range = Math.min(limit, threshold);
        double distinct = (double) smallest.headSet(range).size() * KeySample.EVERY_KEY / range;
        return reads > distinct ? 1 - distinct / reads : 0;
    }
}
