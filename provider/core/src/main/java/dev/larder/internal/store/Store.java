package dev.larder.internal.store;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that keeps entries: the heap engine, or Redis. It knows deadlines, versions, leases and capacity, and none
 * of JCache's rules.
 *
 * <p>Keys are users' keys or {@link PageKey}s, and match by {@code equals}. A store copies a key with its
 * {@link #copier} before it keeps it. Values go in and come out in stored form. Times are durations in nanoseconds,
 * because each store has a clock of its own. No method returns an expired entry.
 */
public interface Store {
    /** What makes the stored form of values, and the copies of keys. */
    Copier copier();

    /** The value, or null. A hit is a use for eviction and an access for {@link Lifetimes}. */
    @Nullable
    Object read(Object key);

    /** As {@link #read(Object)}, but an entry that {@link Snapshot#satisfies} would refuse is left untouched. */
    @Nullable
    Object read(Object key, long maxAge, long leastVersion);

    /** As {@link #read(Object, long, long)} for each key, in order. */
    default @Nullable Object[] readAll(List<?> keys, long maxAge, long leastVersion) {
        @Nullable Object[] values = new Object[keys.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(keys.get(i), maxAge, leastVersion);
        }
        return values;
    }

    /** As {@link #read(Object)}, with the entry's version and times. */
    @Nullable
    Snapshot readEntry(Object key);

    /** As {@link #readEntry}, for an iterator: an access, but one that should not disturb the order of eviction. */
    @Nullable
    Snapshot visit(Object key);

    /** The entry, without using it. */
    @Nullable
    Snapshot peek(Object key);

    boolean contains(Object key);

    /** True only if the key is present, and finding that out is cheaper than {@link #hold}. That counts as a use. */
    default boolean useIfSurelyPresent(Object key) {
        return false;
    }

    /** True only if the key has no value, lease or holder, and finding that out is cheaper than {@link #hold}. */
    default boolean isSurelyVacant(Object key) {
        return false;
    }

    /**
     * Takes a key, present or not, for one operation. This waits for an earlier holder of that key alone.
     *
     * @throws StoreException if the wait could never end, or was interrupted
     */
    Slot hold(Object key);

    /** Whether this thread holds the key, so that {@link #hold} would fail. */
    boolean isHeldByCaller(Object key);

    /** Takes distinct keys together, without deadlock, and gives their slots in the same order. */
    List<Slot> holdAll(List<?> keys);

    /**
     * Runs work that holds, changes and releases one key after another. A remote store may send the changes that need
     * no answer together; all have been applied when this returns.
     */
    default void pipeline(Runnable work) {
        work.run();
    }

    /**
     * Notes that the source is about to be asked for the key.
     *
     * @return a ticket for {@link Slot#acceptsLoad}, which compares with {@link #mark} as a version does
     */
    long beginLoad(Object key);

    /** As {@link #beginLoad} for each key, in order. */
    default long[] beginLoads(List<?> keys) {
        long[] tickets = new long[keys.size()];
        for (int i = 0; i < tickets.length; i++) {
            tickets[i] = beginLoad(keys.get(i));
        }
        return tickets;
    }

    /** A version above that of every write or load begun so far, and no higher than that of any begun later. */
    long mark();

    /** Waits, holding nothing, until the key's lease may have ended, and no longer than the given time. */
    void awaitLeaseEnd(Object key, long nanos);

    /** The keys, each stable one exactly once, perhaps with some that have no live value. Do not change them. */
    Iterator<Object> keys();

    /** Drops every entry and lease, and tells the observer nothing. */
    void clear();

    /** Says whether listeners want this store's own events, and whether one of them would run on the calling thread. */
    void setListening(boolean any, boolean synchronously);

    Usage usage();

    /** About how many entries would fit, or 0 if that is unknown. Readers call it now and then, so it never waits. */
    default long entriesThatFit() {
        return 0;
    }

    /** Frees what this JVM holds. Shared entries stay unless {@code destroy} is set. The observer hears no more. */
    void close(boolean destroy);

    /** What a store holds now. */
    record Usage(long entries, long bytes) {}
}
