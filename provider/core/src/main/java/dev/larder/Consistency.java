package dev.larder;

/**
 * How up to date a read must be; see {@link RequestOptions#withConsistency}. The first two levels use the cache. Larder
 * treats the other three alike: the read goes to the source, and gets whatever consistency that gives.
 */
public enum Consistency {
    /** Any copy within the staleness bound will do. */
    EVENTUAL,
    /** A copy must also be no older than the session's own writes. */
    SESSION,
    /** Reads from the source. Choose it if the source promises to show writes in their order. */
    CONSISTENT_PREFIX,
    /** Reads from the source. Choose it if the source promises a limit on its lag. */
    BOUNDED_STALENESS,
    /** Reads from the source. Choose it if the source promises to show the latest write. */
    STRONG
}
