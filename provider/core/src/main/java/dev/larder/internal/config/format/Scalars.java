package dev.larder.internal.config.format;

import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Spelling;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads flags, counts, times and sizes, in any letter case. Amounts too large for a {@code long} saturate. */
final class Scalars {
    /** The longest time, which stands for "never". */
    static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);
    private static final Pattern AMOUNT =
            Pattern.compile("\\+?(\\d[\\d_]{0,39}(?:\\.\\d{1,20})?(?:[eE]\\d{1,2})?)\\h*([a-zA-Z]*)");
    private static final Pattern BYTE_UNIT = Pattern.compile(
            "([kmgtp])(?:(b)|ib?)?|(kilo|mega|giga|tera|peta)bytes?|(?:kibi|mebi|gibi|tebi|pebi)bytes?");

    private Scalars() {}

    /** A number that is not negative, and the letters after it as they were written. */
    record Amount(BigDecimal number, String unit) {
        long times(long factor) {
            return number.multiply(BigDecimal.valueOf(factor))
                    .min(LARGEST)
                    .setScale(0, RoundingMode.UP)
                    .longValue();
        }

        /** False also for 10.000, which means ten thousand to many who write it. */
        boolean isWhole() {
            return number.scale() <= 0;
        }
    }

    static String word(ConfigNode node) {
        return node.text().toLowerCase(Locale.ROOT);
    }

    static boolean flag(ConfigNode node) {
        return switch (word(node)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw node.badValue("true or false");
        };
    }

    static Path path(ConfigNode node) {
        try {
            return Path.of(node.text());
        } catch (InvalidPathException e) {
            throw node.badValue("the path of a directory");
        }
    }

    /** One of an enum's constants, written with hyphens or underscores. */
    static <E extends Enum<E>> E choice(ConfigNode node, Class<E> type, String expected) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> Spelling.letters(constant.name()).equals(Spelling.letters(node.text())))
                .findFirst()
                .orElseThrow(() -> node.badValue(expected));
    }

    static Amount amount(ConfigNode node, String expected) {
        Matcher parts = AMOUNT.matcher(node.text());
        if (!parts.matches()) {
            throw node.badValue(expected);
        }
        return new Amount(new BigDecimal(parts.group(1).replace("_", "")), parts.group(2));
    }

    static long count(ConfigNode node, long least) {
        String expected = "a whole number, at least " + least;
        Amount amount = amount(node, expected);
        if (!amount.isWhole() || !amount.unit().isEmpty() || amount.times(1) < least) {
            throw node.badValue(expected);
        }
        return amount.times(1);
    }

    static long product(long count, long unit) {
        return new Amount(BigDecimal.valueOf(count), "").times(unit);
    }

    /** A time of zero or more. Only zero may go without a unit, unless the format has a unit for plain numbers. */
    static Duration time(ConfigNode node, String unitOfPlainNumbers) {
        String expected = "a time with its unit, such as 500ms, 30s, 10m, 2h or 1d";
        if (word(node).startsWith("p")) {
            try {
                Duration time = Duration.parse(node.text());
                if (!time.isNegative()) {
                    return time.compareTo(FOREVER) < 0 ? time : FOREVER;
                }
            } catch (DateTimeParseException e) {
                throw node.badValue(expected);
            }
        }
        Amount amount = amount(node, expected);
        Duration unit = timeUnit(amount.unit().isEmpty() ? unitOfPlainNumbers : amount.unit());
        if (unit != null) {
            return Duration.ofNanos(amount.times(unit.toNanos()));
        }
        if (amount.unit().isEmpty() && amount.number().signum() == 0) {
            return Duration.ZERO;
        }
        throw node.badValue(expected);
    }

    static Duration positiveTime(ConfigNode node) {
        Duration time = time(node, "");
        if (time.isZero()) {
            throw node.badValue("above zero");
        }
        return time;
    }

    static @Nullable Duration timeUnit(String unit) {
        return switch (unit.toLowerCase(Locale.ROOT)) {
            case "ns", "nano", "nanos", "nanosecond", "nanoseconds" -> Duration.ofNanos(1);
            case "us", "micro", "micros", "microsecond", "microseconds" -> Duration.ofNanos(1000);
            case "ms", "milli", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
            case "s", "sec", "second", "seconds" -> Duration.ofSeconds(1);
            case "m", "min", "minute", "minutes" -> Duration.ofMinutes(1);
            case "h", "hour", "hours" -> Duration.ofHours(1);
            case "d", "day", "days" -> Duration.ofDays(1);
            default -> null;
        };
    }

    /** A size in HOCON's units: MB counts in thousands; M and MiB count in 1,024s. */
    static long bytes(ConfigNode node) {
        String expected = "a size above zero, such as 500kB, 64MiB or 2GiB";
        Amount amount = amount(node, expected);
        String unit = amount.unit().toLowerCase(Locale.ROOT);
        Matcher prefixed = BYTE_UNIT.matcher(unit);
        long bytes = 0;
        if (prefixed.matches()) {
            boolean decimal = prefixed.group(2) != null || prefixed.group(3) != null;
            bytes = amount.times(multiple(unit.charAt(0), decimal ? 1000 : 1024));
        } else if (unit.matches("b?|bytes?") && amount.isWhole()) {
            bytes = amount.times(1);
        }
        if (bytes == 0) {
            throw node.badValue(expected);
        }
        return bytes;
    }

    /** The factor of the prefix k, m, g, t or p. */
    static long multiple(char prefix, int kilo) {
        return (long) Math.pow(kilo, "kmgtp".indexOf(prefix) + 1);
    }
}
