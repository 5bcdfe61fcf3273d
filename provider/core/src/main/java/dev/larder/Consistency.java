package dev.larder;

/** What a read demands. The first two levels use the cache; the others go to the source and leave the cache alone. */
public enum Consistency {
    /** Any copy within the staleness bound will do. */
    EVENTUAL,
    /** A copy must also be no older than the session's own writes. */
    SESSION,
    /** Read from the source, which keeps writes in order. */
    CONSISTENT_PREFIX,
    /** Read from the source, which bounds its own lag. */
    BOUNDED_STALENESS,
    /** Read from the source, which gives the latest write. */
    STRONG
}
