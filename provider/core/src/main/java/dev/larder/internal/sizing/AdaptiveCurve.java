package dev.larder.internal.sizing;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * Derives the adaptive policy's hit rates from LRU's, in two steps.
 *
 * <p>A policy that keeps part of a loop has no cliffs, so it reaches the concave hull of LRU's curve, as in Talus (HPCA
 * 2015). One that favours frequent keys does as well as LRU would with some multiple of the capacity. That multiple is
 * taken from the cache's real hit rate.
 */
final class AdaptiveCurve {
    /** How many times as deep as for LRU the sample has to reach. */
    static final int DEPTH = 2;

    private static final double MOST_MULTIPLE = 2;
    private static final double TYPICAL_MULTIPLE = 1.5;

    /** The multiple falls as the capacity grows, since less is left to gain. */
    private static final double GROWTH_EXPONENT = 0.8;

    private static final int BISECTIONS = 20;

    /** Pairs of a capacity, as a multiple of today's, and a hit rate. */
    private final List<double[]> hull = new ArrayList<>();

    AdaptiveCurve(ReuseHistogram histogram, long capacity) {
        for (double[] point : histogram.curve()) {
            point[0] /= (double) capacity;
            while (hull.size() > 1 && !isAbove(hull.get(hull.size() - 1), hull.get(hull.size() - 2), point)) {
                hull.remove(hull.size() - 1);
            }
            hull.add(point);
        }
    }

    /** Whether a point lies above the line between two others. */
    private static boolean isAbove(double[] point, double[] left, double[] right) {
        return (point[1] - left[1]) * (right[0] - left[0]) > (right[1] - left[1]) * (point[0] - left[0]);
    }

    private double hullAt(double times) {
        double[] left = hull.get(0);
        for (double[] right : hull) {
            if (right[0] > times) {
                return left[1] + (right[1] - left[1]) * (times - left[0]) / (right[0] - left[0]);
            }
            left = right;
        }
        return left[1];
    }

    /** The hit rate to expect of a cache that has never run under the policy. */
    double typical() {
        return hullAt(TYPICAL_MULTIPLE);
    }

    /** The hit rate by multiple of the capacity, of a cache that now hits at the given rate. */
    DoubleUnaryOperator through(double present) {
        double multiple = multipleThatHits(present);
        double explained = hullAt(multiple);
        double kept = present < explained ? present / explained : 1;
        double extra = Math.max(0, present - explained);
        return times ->
                Math.min(1, hullAt(multiple * Math.pow(times, GROWTH_EXPONENT)) * kept + extra * Math.min(1, times));
    }

    private double multipleThatHits(double rate) {
        double low = 1;
        double high = MOST_MULTIPLE;
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (low + high) / 2;
            if (hullAt(middle) < rate) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }
}
