package dev.larder.benchmarks.harness;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as tables show them. NaN, which stands for "not measured", is a dash. */
public final class Figures {
    private static final String MISSING = "-";

    private Figures() {}

    /** Three significant digits. */
    public static String number(double value) {
        return Double.isFinite(value) ? new BigDecimal(value, new MathContext(3)).toPlainString() : MISSING;
    }

    public static String whole(double value) {
        return format("%,.0f", value);
    }

    public static String ratio(double value) {
        return format(value < 10 ? "%.2fx" : "%,.0fx", value);
    }

    public static String percent(double share) {
        return format("%.2f%%", share * 100);
    }

    /** A difference between two shares, in percentage points. */
    public static String points(double difference) {
        return format("%+.2f", difference * 100);
    }

    public static String time(double nanos) {
        if (Double.isNaN(nanos)) {
            return MISSING;
        }
        if (nanos < 1e3) {
            return whole(nanos) + " ns";
        }
        return nanos < 1e6 ? number(nanos / 1e3) + " us" : number(nanos / 1e6) + " ms";
    }

    public static String atLeast(double value, double target) {
        return Double.isNaN(value) ? "not measured" : value >= target ? "met" : "**missed**";
    }

    public static String atMost(double value, double target) {
        return atLeast(-value, -target);
    }

    private static String format(String pattern, double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, pattern, value) : MISSING;
    }
}
