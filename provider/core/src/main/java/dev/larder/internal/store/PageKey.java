package dev.larder.internal.store;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The key of a query page, which shares the store with items. Its value is the stored form of a {@code Page}.
 *
 * @param type the name of the results' class
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by content below.
public record PageKey(
        String type,
        String text,
        @Nullable Object[] parameters,
        int pageSize,
        @Nullable String continuation) implements InternalKey, Serializable {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PageKey that
                && pageSize == that.pageSize
                && text.equals(that.text)
                && type.equals(that.type)
                && Objects.equals(continuation, that.continuation)
                && Arrays.deepEquals(parameters, that.parameters);
    }

    @Override
    public int hashCode() {
        int query = (type.hashCode() * 31 + text.hashCode()) * 31 + Arrays.deepHashCode(parameters);
        return (query * 31 + pageSize) * 31 + Objects.hashCode(continuation);
    }
}
