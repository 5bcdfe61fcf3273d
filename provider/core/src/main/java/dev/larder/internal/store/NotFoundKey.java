package dev.larder.internal.store;

import java.io.Serializable;

/**
 * The key of the mark that a source had no value for an item. Its value is the stored form of {@link Mark#INSTANCE}.
 *
 * @param item the item's key
 */
public record NotFoundKey(Object item) implements InternalKey, Serializable {
    /** A value that is no user's, so that no codec is asked to encode it. */
    public enum Mark {
        INSTANCE
    }
}
