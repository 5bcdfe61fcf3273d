package dev.larder.internal.jcache.load;

import dev.larder.CacheFullException;
import dev.larder.CacheUnavailableException;
import dev.larder.internal.store.Touch;

/** What a caller wants of a load. */
public record Request(Purpose purpose, Source source, Freshness freshness) {
    /** Why keys are loaded. */
    public enum Purpose {
        /** A reader wants the values, whether or not they can be stored. */
        READ,
        /** An entry is due for a refresh. This waits for no other load. */
        REFRESH,
        /** {@code loadAll} wants them stored. */
        FILL
    }

    public static Request read(Source source, Freshness freshness) {
        return new Request(Purpose.READ, source, freshness);
    }

    long maxAge() {
        return freshness.maxAge();
    }

    long leastVersion() {
        return freshness.leastVersion();
    }

    /** Only a reader uses the entries that are there already. */
    Touch touch() {
        return purpose == Purpose.READ ? Touch.USE : Touch.NONE;
    }

    /** Whether there may be a copy that this request found too old, which has to go if the source has no value. */
    boolean dropsMissing() {
        return purpose != Purpose.FILL && freshness.isBounded();
    }

    /** A reader is served even if its value cannot be stored. */
    boolean toleratesFailureToStore(RuntimeException failure) {
        return purpose != Purpose.FILL
                && (failure instanceof CacheFullException || failure instanceof CacheUnavailableException);
    }
}
