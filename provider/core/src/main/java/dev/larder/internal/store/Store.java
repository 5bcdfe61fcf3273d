package dev.larder.internal.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place that keeps entries: the heap, Redis or a disk. It knows deadlines, versions, leases and capacity, and none of
 * JCache's rules.
 *
 * <p>Keys are users' keys or {@link InternalKey}s, and match by {@code equals}. A store copies a key with its
 * {@link #copier} before it keeps it. Values go in and come out in stored form. Times are durations in nanoseconds,
 * because each store has a clock of its own. No method returns an expired entry.
 */
public abstract class Store extends Slots {
    /** What a store knows of a key without waiting for another thread or for I/O. */
    public enum KeyState {
        /** It has no value, lease or holder. */
        VACANT,
        /** It has a live value. */
        PRESENT,
        /** Its value is past its deadline, and a read would expire it. */
        EXPIRED,
        /** This thread holds it, so {@link #hold} would fail. */
        HELD_BY_CALLER,
        UNKNOWN
    }

    /** Brings back what an earlier run has left. It is called once, as soon as the observer is ready to hear of that. */
    public void start() {}

    /** What makes the stored form of values, and the copies of keys. */
    public abstract Copier copier();

    /**
     * The plain read: a {@link Touch#ACCESS} of a value that is younger than {@link Lifetimes#refreshAfter}.
     *
     * @param expires false to leave a {@link KeyState#EXPIRED} entry where it is, since ending it may wait and run listeners
     */
    public abstract @Nullable Object read(Object key, boolean expires);

    /** The value, or null. An entry that {@link Snapshot#satisfies} would refuse is left untouched. */
    public abstract @Nullable Object read(Object key, Touch touch, long maxAge, long leastVersion);

    /** As {@link #read(Object, Touch, long, long)} for each key, in order. */
    public @Nullable Object[] readAll(List<?> keys, Touch touch, long maxAge, long leastVersion) {
        @Nullable Object[] values = new Object[keys.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(keys.get(i), touch, maxAge, leastVersion);
        }
        return values;
    }

    /** The entry with its version and times, never from a local copy. */
    public abstract @Nullable Snapshot snapshot(Object key, Touch touch);

    /**
     * Lets the rules skip work. It never throws for want of a server.
     *
     * @param touch {@link Touch#NONE}, or {@link Touch#USE} for a key that is found {@link KeyState#PRESENT}
     */
    public abstract KeyState probe(Object key, Touch touch);

    /** Goes over the items with {@link Touch#NONE} or {@link Touch#ACCESS}, and leaves the order of eviction alone. */
    public abstract Walk walk(Touch touch);

    /**
     * Notes that a source is about to be asked for the tickets' distinct keys, and gives each ticket its version. Then it
     * looks again for a value as {@link #read(Object, Touch, long, long)} does, since one may have come after the miss.
     *
     * @return what ends the loads, after which other nodes may begin theirs; it neither waits nor throws
     */
    public abstract Runnable beginLoads(List<? extends Ticket> tickets, Touch touch, long maxAge, long leastVersion);

    /** Waits, holding nothing, until the key's lease may have ended, and no longer than the given time. */
    public abstract void awaitLeaseEnd(Object key, long nanos);

    /**
     * Notes that a put or remove of the key failed because the store was unavailable. If the store may evict, it drops the
     * key before this node next reads it. This neither waits nor throws.
     *
     * @param key null for every key
     */
    public void dropLater(@Nullable Object key) {}

    /**
     * Ends every lease, outdates the tickets of other nodes, and drops entries. It reports them only if
     * {@link StoreObserver#hearsClears} asks for that.
     *
     * @param items false to leave the items, and drop only the entries of {@link InternalKey}s
     * @return how many entries it dropped
     */
    public abstract long clear(boolean items);

    /** Says whether listeners want events, and whether one of them would hear of an expiry on the calling thread. */
    public abstract void setListening(boolean any, boolean synchronously);

    public abstract History history();

    public abstract Space space();

    /** Frees what this JVM holds. Entries outside it stay unless {@code destroy} is set. */
    public abstract void close(boolean destroy);
}
