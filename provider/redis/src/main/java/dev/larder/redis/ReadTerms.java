package dev.larder.redis;

import dev.larder.internal.store.Snapshot;

/**
 * Which entries a read accepts, and whether a hit counts as an access.
 *
 * @param maxAge in nanoseconds
 */
record ReadTerms(long maxAge, long leastVersion, boolean access) {
    static final ReadTerms PLAIN = new ReadTerms(Snapshot.ANY_AGE, Snapshot.ANY_VERSION, true);
    static final ReadTerms PEEK = new ReadTerms(Snapshot.ANY_AGE, Snapshot.ANY_VERSION, false);

    boolean boundsAge() {
        return maxAge != Snapshot.ANY_AGE;
    }
}
