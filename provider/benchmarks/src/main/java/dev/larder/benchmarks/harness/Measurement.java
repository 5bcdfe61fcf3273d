package dev.larder.benchmarks.harness;

import java.util.Map;

/**
 * The figures of one row, contender and thread count. One that was not measured is NaN.
 *
 * @param perSecond operations of all threads together, as the median of the iterations
 * @param spread half the range of the iterations, as a share of the median
 * @param bytes allocated for each operation, by all threads of the JVM
 * @param tailNanos the 99.9th percentile of latency, which includes one reading of the clock
 */
public record Measurement(double perSecond, double spread, double bytes, double tailNanos) {
    public static final Measurement NONE = new Measurement(Double.NaN, Double.NaN, Double.NaN, Double.NaN);

    /** Reads what {@link #figures} wrote. */
    public static Measurement from(Map<String, Double> figures, String prefix) {
        return new Measurement(
                figures.getOrDefault(prefix + "perSecond", Double.NaN),
                figures.getOrDefault(prefix + "spread", Double.NaN),
                figures.getOrDefault(prefix + "bytes", Double.NaN),
                figures.getOrDefault(prefix + "tailNanos", Double.NaN));
    }

    /** This measurement as a {@link Probe} returns it. */
    public Map<String, Double> figures(String prefix) {
        return Map.of(
                prefix + "perSecond", perSecond,
                prefix + "spread", spread,
                prefix + "bytes", bytes,
                prefix + "tailNanos", tailNanos);
    }

    public boolean exists() {
        return !Double.isNaN(perSecond);
    }

    public double millionsPerSecond() {
        return perSecond / 1e6;
    }
}
