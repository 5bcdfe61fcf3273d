package dev.larder.redis.read;

import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Touch;
import dev.larder.redis.partition.Scripts;

/**
 * Which entries a read accepts, and whether a hit counts as an access.
 *
 * @param maxAge in nanoseconds
 */
public record ReadTerms(long maxAge, long leastVersion, boolean access) {
    public static ReadTerms of(Touch touch, long maxAge, long leastVersion) {
        return new ReadTerms(maxAge, leastVersion, touch == Touch.ACCESS);
    }

    public static ReadTerms any(Touch touch) {
        return of(touch, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
    }

    boolean boundsAge() {
        return maxAge < Scripts.CENTURY;
    }
}
