package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * A pass over a store's items, without its pages. Each item that stays throughout comes exactly once. A step is an
 * access for {@link Lifetimes}, but should not disturb the order of eviction.
 */
public interface Walk {
    /** The next item, or null at the end. Its age is to be had from {@link #ageOf}. */
    @Nullable
    Snapshot next();

    /** The store's own key of that item. Do not change it. */
    Object key();

    /** A store may put off reading the clock until this is asked, because few users of an iterator ask. */
    default long ageOf(Snapshot item) {
        return item.age();
    }
}
