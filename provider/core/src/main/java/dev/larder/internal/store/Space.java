package dev.larder.internal.store;

/** How much a store holds, and may hold. */
public interface Space {
    /** The entries and their bytes, with the part of those bytes that is kept in this JVM's heap. */
    record Usage(long entries, long bytes, long heapBytes) {}

    /** What the store holds. While its server is down, this is the last answer. */
    Usage usage();

    /** About how many entries would fit, or 0 if that is unknown. Readers call it now and then, so it never waits. */
    long entriesThatFit();

    /** Changes the bound on the entries in the heap, and evicts until it holds. */
    default void setMaxEntries(long maxEntries) {
        throw fixedBounds();
    }

    /**
     * As {@link #setMaxEntries}, for bytes. From just before this call on, every write comes with a weight; a store that had
     * no use for weights so far estimates those of its entries.
     */
    default void setMaxBytes(long maxBytes) {
        throw fixedBounds();
    }

    private static StoreException fixedBounds() {
        return StoreException.failure("has no bound of its own to change. Set the server's maxmemory instead.", null);
    }

    /** Expires and reports what is due, and evicts any excess. */
    void cleanUp();
}
