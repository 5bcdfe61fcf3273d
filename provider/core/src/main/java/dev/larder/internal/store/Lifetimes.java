package dev.larder.internal.store;

/** What a store has to know of the expiry policy. Times are nanoseconds, and no method throws. */
public interface Lifetimes {
    /** The ttl of an entry without a deadline. */
    long FOREVER = Long.MAX_VALUE;

    /** The ttl that leaves the deadline as it is. */
    long UNCHANGED = -1;

    /** Entries keep the deadlines that they are written with. */
    Lifetimes AS_WRITTEN = new Lifetimes() {};

    /** The ttl of a new entry. */
    default long onCreation() {
        return FOREVER;
    }

    /** The ttl from now of an entry that is read; zero ends it after this read. */
    default long onAccess() {
        return UNCHANGED;
    }

    /** Whether {@link #onAccess} is a constant. If not it is users' code, to be called once for each hit. */
    default boolean isFixed() {
        return true;
    }

    /** Whether a read may move a deadline. */
    default boolean renews() {
        return !isFixed() || onAccess() != UNCHANGED;
    }

    /** The age that no deadline may pass, whatever sets or renews it. A constant. */
    default long atMost() {
        return FOREVER;
    }

    /** The age from which {@link Store#read(Object, boolean)} leaves an entry to the rules, which refresh it. A constant. */
    default long refreshAfter() {
        return FOREVER;
    }
}
