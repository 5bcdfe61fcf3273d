package dev.larder.internal.encoding;

import dev.larder.internal.store.StoreException;
import org.jspecify.annotations.Nullable;

/** What an encoded key or value may not exceed, and the errors of bytes that cannot be used. */
public final class Limits {
    public static final int MOST_BYTES = 32 << 20;
    public static final int DEEPEST_NESTING = 200;

    /** Counted as {@code hashCode} would visit them: a shared collection counts each time it is reached. */
    static final long MOST_ELEMENTS = 1 << 25;

    static final int LONGEST_DECODING_SECONDS = 10;

    private Limits() {}

    static void checkSize(long bytes) {
        if (bytes > MOST_BYTES) {
            throw exceeded("is larger than " + (MOST_BYTES >> 20) + " MiB");
        }
    }

    static void checkDepth(long depth) {
        if (depth > DEEPEST_NESTING) {
            throw tooDeep();
        }
    }

    static StoreException tooDeep() {
        return exceeded("is nested more than " + DEEPEST_NESTING + " levels deep");
    }

    public static StoreException exceeded(String how) {
        return StoreException.failure("refuses a key or value that " + how + ". Store it in smaller parts.", null);
    }

    /** Only the class of the cause is told, since the message of a parser quotes what it read. */
    public static StoreException damaged(@Nullable Throwable cause) {
        return StoreException.undecodable(
                "found stored bytes that it cannot decode"
                        + (cause == null ? "" : " (" + cause.getClass().getName() + ")")
                        + ". Write the entry again or clear the cache.",
                null);
    }
}
