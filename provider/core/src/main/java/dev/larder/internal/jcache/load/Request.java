package dev.larder.internal.jcache.load;

import dev.larder.CacheFullException;
import dev.larder.CacheUnavailableException;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Touch;

/**
 * What a caller wants of a load.
 *
 * @param maxAge nanoseconds that the age of a cached copy, or of a running load, must be below
 * @param leastVersion the point in the store's history from which copies and running loads count
 */
public record Request(Purpose purpose, Source source, long maxAge, long leastVersion) {
    /** Why keys are loaded. */
    public enum Purpose {
        /** A reader wants the values, whether or not they can be stored. */
        READ,
        /** {@code loadAll} wants them stored. */
        FILL
    }

    /** A read that accepts a copy of any age. */
    public static Request unbounded(Source source) {
        return new Request(Purpose.READ, source, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
    }

    /** Filling the cache is no use of the entries that are there already. */
    Touch touch() {
        return purpose == Purpose.READ ? Touch.USE : Touch.NONE;
    }

    /** Whether there may be a copy that this request found too old, which has to go if the source has no value. */
    boolean dropsMissing() {
        return purpose != Purpose.FILL && (maxAge != Snapshot.ANY_AGE || leastVersion != Snapshot.ANY_VERSION);
    }

    /** A reader is served even if its value cannot be stored. */
    boolean toleratesFailureToStore(RuntimeException failure) {
        return purpose != Purpose.FILL
                && (failure instanceof CacheFullException || failure instanceof CacheUnavailableException);
    }
}
