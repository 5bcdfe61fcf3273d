package dev.larder.internal.store;

import java.io.Serializable;

/**
 * The key of the mark that a source had no value for an item. Its value is the stored form of a {@code Boolean}.
 *
 * @param item the item's key
 */
public record NotFoundKey(Object item) implements InternalKey, Serializable {}
