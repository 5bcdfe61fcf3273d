package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a query's results.
 *
 * @param <R> the type of results
 * @param items the results, unmodifiable and without nulls
 * @param continuation what the source needs to find the next page, or null on the last one
 */
public record Page<R>(List<R> items, @Nullable String continuation) implements Serializable {
    /**
     * Copies the list.
     *
     * @param items the results
     * @param continuation or null on the last page
     */
    public Page {
        items = List.copyOf(Arguments.present(items, "items"));
    }
}
