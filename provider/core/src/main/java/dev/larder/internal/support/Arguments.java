package dev.larder.internal.support;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of users' arguments. Each failure names the argument. */
public final class Arguments {
    private static final Duration LONGEST_STALENESS = Duration.ofDays(3653);
    private static final long SATURATING_SECONDS = Long.MAX_VALUE / 1_000_000_000;

    private Arguments() {}

    public static <T> T present(@Nullable T value, String name) {
        if (value == null) {
            throw new NullPointerException(name + " must not be null");
        }
        return value;
    }

    public static Duration positive(Duration value, String name) {
        if (present(value, name).isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be above zero, but is " + value);
        }
        return value;
    }

    public static long positiveNanos(Duration value, String name) {
        return saturatedNanos(positive(value, name));
    }

    public static long positive(long value, String name) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, but is " + value);
        }
        return value;
    }

    public static Duration notNegative(Duration value, String name) {
        if (present(value, name).isNegative()) {
            throw new IllegalArgumentException(name + " must be zero or more, but is " + value);
        }
        return value;
    }

    public static Duration staleness(Duration value) {
        if (notNegative(value, "maxStaleness").compareTo(LONGEST_STALENESS) > 0) {
            throw new IllegalArgumentException("maxStaleness must be at most 3,653 days, but is " + value);
        }
        return value;
    }

    /** A duration that is not negative, in nanoseconds; {@code Long.MAX_VALUE} from 292 years on. */
    public static long saturatedNanos(Duration value) {
        long seconds = value.toSeconds();
        return seconds >= SATURATING_SECONDS ? Long.MAX_VALUE : seconds * 1_000_000_000 + value.toNanosPart();
    }
}
