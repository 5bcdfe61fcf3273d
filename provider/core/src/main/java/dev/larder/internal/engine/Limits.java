package dev.larder.internal.engine;

import dev.larder.internal.footprint.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * How much a heap store may hold.
 *
 * @param weighed whether writes carry weights; it must be set if there is a byte bound
 * @param adaptive whether it evicts by the adaptive policy, and not by strict LRU
 * @param budget the memory that the store shares with others, or null; it counts weights if there are any
 */
public record Limits(
        long maxEntries,
        long maxBytes,
        boolean weighed,
        boolean evicts,
        boolean adaptive,
        @Nullable MemoryBudget budget) {
    public static final long NONE = Long.MAX_VALUE;
}
