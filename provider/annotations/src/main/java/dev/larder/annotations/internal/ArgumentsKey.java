package dev.larder.annotations.internal;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import javax.cache.annotation.GeneratedCacheKey;
import org.jspecify.annotations.Nullable;

/**
 * The default key, whose equality and hash code are those of {@link Arrays#deepEquals} and {@link Arrays#deepHashCode}
 * over the key arguments.
 *
 * <p>It is a chain and not an array, so that a key of immutable arguments is itself immutable and a cache that stores
 * by value need not copy it. It holds no hash code, because that of an enum differs between JVMs that share a cache.
 * Its name and components are part of what a shared cache stores.
 *
 * @param earlier the arguments before the last, or null if there are none
 * @param last the last argument
 */
record ArgumentsKey(
        @Nullable ArgumentsKey earlier, @Nullable Object last) implements GeneratedCacheKey, Comparable<ArgumentsKey> {
    private static final GeneratedCacheKey EMPTY = new Empty();

    static GeneratedCacheKey of(@Nullable Object[] arguments, int[] positions) {
        ArgumentsKey key = null;
        for (int position : positions) {
            key = new ArgumentsKey(key, snapshot(arguments[position]));
        }
        return key == null ? EMPTY : key;
    }

    /** Copies arrays, which the method or its caller may change afterwards. */
    private static @Nullable Object snapshot(@Nullable Object argument) {
        if (!isArray(argument)) {
            return argument;
        }
        if (argument instanceof Object[] elements) {
            return Arrays.stream(elements).map(ArgumentsKey::snapshot).toArray();
        }
        int length = Array.getLength(argument);
        Object copy =
                Array.newInstance(Objects.requireNonNull(argument).getClass().getComponentType(), length);
        System.arraycopy(argument, 0, copy, 0, length);
        return copy;
    }

    private static boolean isArray(@Nullable Object argument) {
        return argument != null && argument.getClass().isArray();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArgumentsKey key
                && Objects.deepEquals(last, key.last)
                && Objects.equals(earlier, key.earlier);
    }

    @Override
    public int hashCode() {
        int lastHash = isArray(last) ? Arrays.deepHashCode(new Object[] {last}) - 31 : Objects.hashCode(last);
        return 31 * (earlier == null ? 1 : earlier.hashCode()) + lastHash;
    }

    /** Lets a hash map search a tree of the keys that share a hash code. Equal keys tie, and so may others. */
    @Override
    public int compareTo(ArgumentsKey other) {
        int order = ArgumentOrder.compare(last, other.last);
        if (order != 0) {
            return order;
        }
        return earlier == null || other.earlier == null
                ? Boolean.compare(earlier != null, other.earlier != null)
                : earlier.compareTo(other.earlier);
    }

    @Override
    public String toString() {
        return (earlier == null ? "" : earlier.toString()) + Arrays.deepToString(new Object[] {last});
    }

    /** The key of a method without key arguments. */
    record Empty() implements GeneratedCacheKey {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Empty;
        }

        @Override
        public int hashCode() {
            return 1;
        }
    }
}
