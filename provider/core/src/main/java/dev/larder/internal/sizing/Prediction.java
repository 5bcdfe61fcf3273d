package dev.larder.internal.sizing;

import dev.larder.EvictionPolicy;
import dev.larder.SizingAdvice;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The sample's curve of hit rates, corrected by the real hit rate, and the verdict on it. Immutable. */
final class Prediction implements SizingAdvice {
    static final double SMALLEST_MULTIPLE = 0.25;
    static final double LARGEST_MULTIPLE = 4;
    static final Prediction NONE = new Prediction(null, Map.of(), Verdict.NOT_ENOUGH_DATA);

    private static final double CLEAR_GAIN = 0.05;
    private static final double NEGLIGIBLE_LOSS = 0.01;
    private static final double FEW_HITS = 0.1;

    /** Well clear of the error of {@link RepeatEstimate}. */
    private static final double MANY_REPEATS = 0.4;

    private final @Nullable DoubleUnaryOperator curve;
    private final Map<EvictionPolicy, Double> byPolicy;
    private final Verdict verdict;

    private Prediction(@Nullable DoubleUnaryOperator curve, Map<EvictionPolicy, Double> byPolicy, Verdict verdict) {
        this.byPolicy = byPolicy;
        this.curve = curve;
        this.verdict = verdict;
    }

    /**
     * Takes a histogram that nobody changes any more.
     *
     * <p>Hits that were expected and did not happen, as through expiry, are taken to be lost in the same share at every
     * capacity. Hits that happened and were not expected, as after a write, are taken to lie evenly over the present
     * capacity, so that a smaller cache loses its part of them.
     */
    static Prediction of(
            EvictionPolicy policy,
            ReuseHistogram histogram,
            long capacity,
            Expectation expectation,
            double realHitRate,
            double repeatShare) {
        double expected = expectation.nearest(realHitRate);
        double kept = realHitRate < expected ? realHitRate / expected : 1;
        double extra = Math.max(0, realHitRate - expected);
        double present = expectation.presentHitRate(histogram, capacity, realHitRate);
        DoubleUnaryOperator lru = times -> {
            double sampled = times == 1 ? present : histogram.hitRateAt(capacity * times);
            double rising = times < 1 ? Math.min(sampled, present) : Math.max(sampled, present);
            return Math.min(1, rising * kept + extra * Math.min(1, times));
        };
        double own = lru.applyAsDouble(1);
        AdaptiveCurve adaptive = new AdaptiveCurve(histogram, capacity);
        boolean strict = policy == EvictionPolicy.LRU;
        DoubleUnaryOperator curve = strict ? lru : adaptive.through(own);
        Map<EvictionPolicy, Double> byPolicy = Map.of(
                EvictionPolicy.LRU,
                strict ? own : present * kept,
                EvictionPolicy.ADAPTIVE,
                strict ? Math.min(1, Math.max(own, adaptive.typical() * kept + extra)) : own);
        double repeatsInReach = histogram.hitRateAt(capacity * LARGEST_MULTIPLE);
        return new Prediction(curve, byPolicy, judge(curve, repeatsInReach, repeatShare >= MANY_REPEATS));
    }

    private static Verdict judge(DoubleUnaryOperator curve, double repeatsInReach, boolean manyRepeats) {
        double present = curve.applyAsDouble(1);
        double largest = curve.applyAsDouble(LARGEST_MULTIPLE);
        if (largest - present >= CLEAR_GAIN) {
            return Verdict.TOO_SMALL;
        }
        if (largest < FEW_HITS && repeatsInReach < FEW_HITS) {
            return manyRepeats ? Verdict.TOO_SMALL : Verdict.READS_RARELY_REPEAT;
        }
        return present - curve.applyAsDouble(0.5) < NEGLIGIBLE_LOSS ? Verdict.TOO_LARGE : Verdict.ABOUT_RIGHT;
    }

    @Override
    public OptionalDouble hitRateAt(double timesCapacity) {
        if (!(timesCapacity >= SMALLEST_MULTIPLE && timesCapacity <= LARGEST_MULTIPLE)) {
            throw new IllegalArgumentException("timesCapacity must be from 0.25 to 4, but is " + timesCapacity);
        }
        return curve == null ? OptionalDouble.empty() : OptionalDouble.of(curve.applyAsDouble(timesCapacity));
    }

    @Override
    public OptionalDouble hitRateUnder(EvictionPolicy policy) {
        Double rate = byPolicy.get(policy);
        return rate == null ? OptionalDouble.empty() : OptionalDouble.of(rate);
    }

    @Override
    public Verdict verdict() {
        return verdict;
    }

    @Override
    public String toString() {
        if (curve == null) {
            return verdict.toString();
        }
        return String.format(
                Locale.ROOT,
                "%s (hit rate %.3f at half the capacity, %.3f at today's, %.3f at twice, %.3f at four times)",
                verdict,
                curve.applyAsDouble(0.5),
                curve.applyAsDouble(1),
                curve.applyAsDouble(2),
                curve.applyAsDouble(LARGEST_MULTIPLE));
    }
}
