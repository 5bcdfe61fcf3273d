package dev.larder.internal.store;

import dev.larder.internal.concurrent.WaitException;
import org.jspecify.annotations.Nullable;

/**
 * A store cannot do what was asked. The rules turn it into the exception that users see.
 *
 * <p>The message completes the sentence {@code Cache "name" ...}, gives the way out, and holds no key or value.
 */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private enum Kind {
        FAILURE,
        FULL,
        UNAVAILABLE,
        UNDECODABLE
    }

    private final Kind kind;

    private StoreException(String predicate, @Nullable Throwable cause, Kind kind) {
        super(predicate, cause);
        this.kind = kind;
    }

    public static StoreException failure(String predicate, @Nullable Throwable cause) {
        return new StoreException(predicate, cause, Kind.FAILURE);
    }

    public static StoreException of(WaitException ended) {
        return failure(
                ended.isInterrupt()
                        ? "was interrupted while it waited for another thread. Call again once the interrupt is handled."
                        : "found callbacks on several threads that wait for each other's keys, and ended this call to"
                                + " free them. Let loaders, writers, processors and listeners use other keys in one order.",
                ended.getCause());
    }

    /** A write does not fit. */
    public static StoreException full(String predicate) {
        return new StoreException(predicate, null, Kind.FULL);
    }

    /** The server cannot answer for now. A read that has a source goes there instead. */
    public static StoreException unavailable(String predicate, @Nullable Throwable cause) {
        return new StoreException(predicate, cause, Kind.UNAVAILABLE);
    }

    /** {@link Copier#thaw} cannot make a value of the stored bytes. Reads take that for a miss. */
    public static StoreException undecodable(String predicate, @Nullable Throwable cause) {
        return new StoreException(predicate, cause, Kind.UNDECODABLE);
    }

    public boolean isFull() {
        return kind == Kind.FULL;
    }

    public boolean isUnavailable() {
        return kind == Kind.UNAVAILABLE;
    }

    public boolean isUndecodable() {
        return kind == Kind.UNDECODABLE;
    }
}
