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
public abstract class Store {
    /** What makes the stored form of values, and the copies of keys. */
    public abstract Copier copier();

    /** The value, or null. A hit is a use for eviction and an access for {@link Lifetimes}. */
    public abstract @Nullable Object read(Object key);

    /** As {@link #read(Object)}, but an entry that {@link Snapshot#satisfies} would refuse is left untouched. */
    public abstract @Nullable Object read(Object key, long maxAge, long leastVersion);

    /** As {@link #read(Object, long, long)} for each key, in order. */
    public @Nullable Object[] readAll(List<?> keys, long maxAge, long leastVersion) {
        @Nullable Object[] values = new Object[keys.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = read(keys.get(i), maxAge, leastVersion);
        }
        return values;
    }

    /** As {@link #read(Object)}, with the entry's version and times. */
    public abstract @Nullable Snapshot readEntry(Object key);

    /** The entry, without using it. */
    public abstract @Nullable Snapshot peek(Object key);

    /** The keys' values in order, without using them. */
    public @Nullable Object[] peekAll(List<?> keys) {
        @Nullable Object[] values = new Object[keys.size()];
        for (int i = 0; i < values.length; i++) {
            Snapshot entry = peek(keys.get(i));
            values[i] = entry == null ? null : entry.value();
        }
        return values;
    }

    public abstract boolean contains(Object key);

    /** True only if the key is present, and finding that out is cheaper than {@link #hold}. That counts as a use. */
    public boolean useIfSurelyPresent(Object key) {
        return false;
    }

    /** True only if the key has no value, lease or holder, and finding that out is cheaper than {@link #hold}. */
    public boolean isSurelyVacant(Object key) {
        return false;
    }

    /**
     * Takes a key, present or not, for one operation. This waits for an earlier holder of that key alone.
     *
     * @throws StoreException if the wait could never end, or was interrupted
     */
    public abstract Slot hold(Object key);

    /** Whether this thread holds the key, so that {@link #hold} would fail. */
    public abstract boolean isHeldByCaller(Object key);

    /** Takes distinct keys together, without deadlock, and gives their slots in the same order. */
    public abstract List<Slot> holdAll(List<?> keys);

    /** Whether taking many keys together costs less than taking each in turn. */
    public boolean holdsFasterTogether() {
        return false;
    }

    /** As {@link #holdAll}, but a key that could only be had by waiting with others in hand may get no slot. */
    public List<? extends @Nullable Slot> holdFree(List<?> keys) {
        return holdAll(keys);
    }

    /**
     * Runs work that holds, changes and releases one key after another. A remote store may send the changes that need
     * no answer together; all have been applied when this returns.
     */
    public void pipeline(Runnable work) {
        work.run();
    }

    /**
     * Notes that the source is about to be asked for the key.
     *
     * @return a ticket for {@link Slot#acceptsLoad}, which compares with {@link #mark} as a version does
     */
    public abstract long beginLoad(Object key);

    /** As {@link #beginLoad} for each key, in order. */
    public long[] beginLoads(List<?> keys) {
        long[] tickets = new long[keys.size()];
        for (int i = 0; i < tickets.length; i++) {
            tickets[i] = beginLoad(keys.get(i));
        }
        return tickets;
    }

    /** A version above that of every write or load begun so far, and no higher than that of any begun later. */
    public abstract long mark();

    /** Waits, holding nothing, until the key's lease may have ended, and no longer than the given time. */
    public abstract void awaitLeaseEnd(Object key, long nanos);

    /** The keys, each stable one exactly once, perhaps with some that have no live value. Do not change them. */
    public abstract Iterator<Object> keys();

    public abstract Walk walk();

    /** Drops every entry and lease, and tells the observer nothing. */
    public abstract void clear();

    /** Says whether listeners want this store's own events, and whether one of them would run on the calling thread. */
    public abstract void setListening(boolean any, boolean synchronously);

    public abstract Usage usage();

    /** About how many entries would fit, or 0 if that is unknown. Readers call it now and then, so it never waits. */
    public long entriesThatFit() {
        return 0;
    }

    /** Frees what this JVM holds. Shared entries stay unless {@code destroy} is set. The observer hears no more. */
    public abstract void close(boolean destroy);

    /** What a store holds now. */
    public record Usage(long entries, long bytes) {}
}
