package dev.larder.internal.jcache;

import dev.larder.internal.store.Snapshot;

/**
 * What a read demands of a cached copy or of a running load.
 *
 * @param maxAge nanoseconds that the age must be below
 * @param leastVersion the point in the store's history from which copies count
 */
record Freshness(long maxAge, long leastVersion) {
    static final Freshness ANY = new Freshness(Snapshot.ANY_AGE, Snapshot.ANY_VERSION);

    /** For a reload, which no copy satisfies. */
    static final Freshness NONE = new Freshness(0, Long.MAX_VALUE);

    boolean isBounded() {
        return maxAge != Snapshot.ANY_AGE;
    }
}
