package dev.larder.internal.store;

/** How much a store holds, and may hold. */
public interface Space {
    /** The entries and their bytes, with the part of those bytes that is kept in this JVM's heap. */
    record Usage(long entries, long bytes, long heapBytes) {}

    /** What the store holds. While its server is down, this is the last answer. */
    Usage usage();

    /** About how many entries would fit, or 0 if that is unknown. Readers call it now and then, so it never waits. */
    long entriesThatFit();

    /** Expires and reports what is due, and evicts any excess. */
    void cleanUp();
}
