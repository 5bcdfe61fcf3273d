package dev.larder.annotations.internal;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An order of arguments in which equal ones always tie. Arguments of other types than those listed all tie, because
 * their own {@code compareTo} may throw or disagree with {@code equals}, and a map would then lose a key.
 */
final class ArgumentOrder {
    private static final List<Kind<?>> KINDS = List.of(
            natural(String.class),
            natural(Long.class),
            natural(Integer.class),
            natural(Short.class),
            natural(Byte.class),
            natural(Character.class),
            natural(Boolean.class),
            natural(Double.class),
            natural(Float.class),
            natural(UUID.class),
            natural(BigInteger.class),
            natural(BigDecimal.class),
            natural(Instant.class),
            new Kind<>(byte[].class, Arrays::compare),
            new Kind<>(char[].class, Arrays::compare),
            new Kind<>(int[].class, Arrays::compare),
            new Kind<>(long[].class, Arrays::compare),
            new Kind<>(Object[].class, (first, second) -> Arrays.compare(first, second, ArgumentOrder::compare)),
            new Kind<>(List.class, (first, second) -> compare(first.toArray(), second.toArray())));

    private record Kind<T>(Class<T> type, Comparator<T> order) {
        int compare(Object first, Object second) {
            return order.compare(type.cast(first), type.cast(second));
        }
    }

    private ArgumentOrder() {}

    private static <T extends Comparable<T>> Kind<T> natural(Class<T> type) {
        return new Kind<>(type, Comparator.<T>naturalOrder());
    }

    static int compare(@Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            return Boolean.compare(first != null, second != null);
        }
        for (Kind<?> kind : KINDS) {
            boolean hasFirst = kind.type().isInstance(first);
            boolean hasSecond = kind.type().isInstance(second);
            if (hasFirst || hasSecond) {
                return hasFirst && hasSecond ? kind.compare(first, second) : Boolean.compare(hasFirst, hasSecond);
            }
        }
        return 0;
    }
}
