package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/** A store cannot do what was asked. The rules turn it into the exception that users see, with the cache's name. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean full;

    private StoreException(String predicate, @Nullable Throwable cause, boolean full) {
        super(predicate, cause);
        this.full = full;
    }

    /** The message completes the sentence {@code Cache "name" ...}, gives the way out, and holds no key or value. */
    public static StoreException failure(String predicate, @Nullable Throwable cause) {
        return new StoreException(predicate, cause, false);
    }

    /** As {@link #failure}, for a write that does not fit. */
    public static StoreException full(String predicate) {
        return new StoreException(predicate, null, true);
    }

    public boolean isFull() {
        return full;
    }
}
