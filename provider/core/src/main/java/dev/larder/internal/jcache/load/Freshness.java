package dev.larder.internal.jcache.load;

import dev.larder.internal.store.Snapshot;

/**
 * What a read demands of a cached copy, or of a running load that it would share. Times are nanoseconds.
 *
 * @param maxAge what the age must be below
 * @param leastVersion the point in the store's history from which copies count
 * @param maxAgeOnError what the age must be below if the source fails; zero if no copy will do then
 */
public record Freshness(long maxAge, long leastVersion, long maxAgeOnError) {
    public static final Freshness ANY = youngerThan(Snapshot.ANY_AGE);

    public static Freshness youngerThan(long maxAge) {
        return new Freshness(maxAge, Snapshot.ANY_VERSION, 0);
    }

    public Freshness from(long version) {
        return version <= leastVersion ? this : new Freshness(maxAge, version, maxAgeOnError);
    }

    public boolean isBounded() {
        return maxAge != Snapshot.ANY_AGE || leastVersion != Snapshot.ANY_VERSION;
    }
}
