package dev.larder.internal.sizing;

import java.util.Arrays;

/**
 * Reads by reuse distance, in bins about 3% wide.
 *
 * <p>The hit rate is worked out from the sampled misses and the count of all reads, never from the sampled hits. A few
 * hot keys make most of those, so their number depends on whether such a key happens to be in the sample.
 */
final class ReuseHistogram {
    private static final int PRECISION_BITS = 5;

    private double[] bins = new double[0];
    private double far;
    private double reads;

    /** Adds a sampled read, which stands for {@code weight} reads. */
    void addSample(long distance, double weight) {
        if (distance == KeySample.FAR) {
            far += weight;
        } else {
            int bin = binOf(distance);
            growTo(bin + 1);
            bins[bin] += weight;
        }
    }

    /** Adds the histogram's samples, which were taken from {@code among} reads, to stand for {@code reads} reads. */
    void add(ReuseHistogram other, double among, double reads) {
        if (among <= 0) {
            return;
        }
        double factor = reads / among;
        growTo(other.bins.length);
        for (int bin = 0; bin < other.bins.length; bin++) {
            bins[bin] += other.bins[bin] * factor;
        }
        far += other.far * factor;
        this.reads += reads;
    }

    /** A copy in which each read counts for the factor. */
    ReuseHistogram times(double factor) {
        ReuseHistogram copy = new ReuseHistogram();
        copy.add(this, reads, reads * factor);
        return copy;
    }

    double reads() {
        return reads;
    }

    double hitRateAt(double capacity) {
        double misses = far;
        for (int bin = bins.length - 1; bin >= 0 && startOf(bin + 1) > capacity; bin--) {
            double end = (double) startOf(bin + 1);
            misses += bins[bin] * Math.min(1, (end - capacity) / (end - startOf(bin)));
        }
        return reads > misses ? 1 - misses / reads : 0;
    }

    /** The hit rate at each capacity at which it changes slope, as pairs in rising order from zero. */
    double[][] curve() {
        double[][] points = new double[bins.length + 1][];
        double misses = far;
        for (int bin = bins.length; bin >= 0; bin--) {
            misses += bin < bins.length ? bins[bin] : 0;
            points[bin] = new double[] {(double) startOf(bin), bin > 0 && reads > misses ? 1 - misses / reads : 0};
        }
        return points;
    }

    private void growTo(int length) {
        if (bins.length < length) {
            bins = Arrays.copyOf(bins, length);
        }
    }

    private static int binOf(long distance) {
        int shift = Math.max(0, Long.SIZE - 1 - PRECISION_BITS - Long.numberOfLeadingZeros(distance));
        return (shift << PRECISION_BITS) + (int) (distance >>> shift);
    }

    private static long startOf(int bin) {
        int shift = Math.max(0, (bin >>> PRECISION_BITS) - 1);
        return (long) (bin - (shift << PRECISION_BITS)) << shift;
    }
}
