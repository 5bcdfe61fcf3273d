package dev.larder.internal.store;

/** What a store has to know of the expiry policy: how a read renews an entry. Times are nanoseconds. */
public interface Lifetimes {
    /** The life of an entry without a deadline. */
    long FOREVER = Long.MAX_VALUE;

    /** Leaves the deadline as it is. */
    long UNCHANGED = -1;

    /** The life from now of an entry that is read; zero ends it after this read. Never throws. */
    long onAccess();

    /** Whether {@link #onAccess} is a constant. If not it is users' code, to be called once for each hit. */
    boolean isFixed();
}
