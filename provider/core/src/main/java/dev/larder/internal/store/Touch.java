package dev.larder.internal.store;

/** What a read does to the entry that it finds. */
public enum Touch {
    NONE,
    /** It counts as a use for eviction. Such a read follows a miss, so it leaves an expired entry to others. */
    USE,
    /** It is a use, and renews the deadline by {@link Lifetimes#onAccess}. */
    ACCESS
}
