package dev.larder;

/** How a full cache chooses the entry to evict. Under either policy expired entries go first, and locked ones stay. */
public enum EvictionPolicy {
    /** Evicts the least recently used entry, in strict order. This is the default. */
    LRU,

    /**
     * Keeps the entries that are likely to be used again, and resists scans and loops. It usually misses less often
     * than {@link #LRU}, but promises no order.
     */
    ADAPTIVE
}
