package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/** A pass over a store's items, without its {@link InternalKey}s. Each item that stays throughout comes exactly once. */
public interface Walk {
    /** The next item, or null at the end. Its age may be left to {@link Snapshot#age}'s first call. */
    @Nullable
    Snapshot next();

    /** The store's own key of that item. Do not change it. */
    Object key();
}
