package dev.larder.internal.store;

/** The key of an entry that is not an item. It takes room like one, but iterators, listeners and writers never see it. */
public sealed interface InternalKey permits PageKey, NotFoundKey {
    /** Testing for two final classes is several times as fast as testing for this interface. */
    static boolean isItem(Object key) {
        return !(key instanceof PageKey || key instanceof NotFoundKey);
    }
}
