package dev.larder.internal.store;

import java.io.Serializable;

/**
 * The key of the mark that a source had no value for an item. Its value is the stored form of a {@link Mark}.
 *
 * @param item the item's key
 */
public record NotFoundKey(Object item) implements InternalKey, Serializable {
    /** Which source had no value. This is no user's class, so no codec is asked to encode it. */
    public enum Mark {
        BY_LOADER,
        BY_FUNCTION
    }
}
