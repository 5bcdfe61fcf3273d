package dev.larder.disk;

import dev.larder.disk.files.Records;
import dev.larder.internal.engine.Journal;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.InternalKey;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the disk in step with the index, and passes the index's reports on to the rules, with values in place of handles.
 * An old value is read from the disk only if somebody listens.
 */
final class IndexJournal implements Journal {
    /** A deadline that reads push back is written once it has moved by one part in so many of the entry's life. */
    private static final int SLIDE_PARTS = 8;

    private final Records records;
    private final DiskCopier copier;
    private final HeapPart heap;
    private final StoreObserver rules;
    private final boolean hasRemovalListener;

    volatile boolean hasListeners;

    /** Whether the index is closing, and its entries stay on disk. */
    volatile boolean leavingEntries;

    IndexJournal(Records records, DiskCopier copier, HeapPart heap, StoreObserver rules) {
        this.records = records;
        this.copier = copier;
        this.heap = heap;
        this.rules = rules;
        hasRemovalListener = rules.hearsClears();
    }

    @Override
    public void beforeWrite(
            Object key, @Nullable Object oldValue, Object value, long version, long deadline, long ownTimeout) {
        Handle handle = (Handle) value;
        Handle.Write write = Objects.requireNonNull(handle.write);
        if (oldValue instanceof Handle old) {
            write.replaced = valueFor(key, old, Cause.WRITE);
        }
        records.put((Handle) oldValue, handle, version, deadline, ownTimeout, write.value.key, write.value.body);
    }

    @Override
    public void beforeTimeout(Object value, long deadline, long ttl) {
        records.retime((Handle) value, deadline, ttl);
    }

    /** The deadline on disk may lag, which ends an entry early after a kill. It is never later than the true one. */
    @Override
    public void renewed(Object value, long deadline, long life) {
        Handle handle = (Handle) value;
        long written = handle.deadline();
        if (deadline < written || deadline - written > life / SLIDE_PARTS) {
            retimeIfPossible(handle, deadline);
        }
    }

    void retimeIfPossible(Handle handle, long deadline) {
        try {
            if (!records.isFailing()) {
                records.retime(handle, deadline, Lifetimes.UNCHANGED);
            }
        } catch (StoreException logged) {
            // A read does not fail for this.
        }
    }

    @Override
    public void changed(Object key, @Nullable Object oldValue, @Nullable Object newValue, long oldWeight, Cause cause) {
        Handle old = (Handle) oldValue;
        Handle next = (Handle) newValue;
        if (cause == Cause.CLEAR && leavingEntries) {
            return;
        }
        if (cause == Cause.SUPERSEDED && old != null) {
            Handle.Write keptOut = Objects.requireNonNull(old.write);
            keptOut.reported = true;
            Object current = next == null ? null : valueFor(key, next, cause);
            rules.changed(
                    key, keptOut.value, isSame(keptOut.value, current) ? keptOut.value : current, oldWeight, cause);
            return;
        }
        Handle.Write write = next == null ? null : next.write;
        Object before = null;
        if (old != null) {
            before = write != null && write.replaced != null ? write.replaced : valueFor(key, old, cause);
            records.discard(old);
            heap.forget(old);
        }
        Encoded after = null;
        if (write != null) {
            write.reported = true;
            after = write.value;
        } else if (old != null && hasRemovalListener) {
            // Or else a kill could bring back a value that the listener has heard of.
            settleIfPossible();
        }
        rules.changed(key, after != null && isSame(after, before) ? after : before, after, oldWeight, cause);
    }

    private void settleIfPossible() {
        try {
            records.settle();
        } catch (StoreException logged) {
            // The repair deletes them.
        }
    }

    /** The disk has no identities, so an object that encodes to the same bytes counts as the same object. */
    private static boolean isSame(Encoded value, @Nullable Object other) {
        return other instanceof Encoded encoded && value.body.hasValueOf(encoded.body);
    }

    /** The value in a form that outlasts its entry, or {@link #UNREAD} if nobody will look at it. */
    private Object valueFor(Object key, Handle handle, Cause cause) {
        boolean isEvent = hasListeners && cause != Cause.EVICTION && cause != Cause.CLEAR;
        if (!(isEvent || hasRemovalListener) || !InternalKey.isItem(key)) {
            return UNREAD;
        }
        if (handle.write != null) {
            return handle.write.value;
        }
        Object cached = handle.cached;
        if (cached instanceof Encoded || (cached != null && !hasRemovalListener)) {
            return cached;
        }
        try {
            return copier.fetchHeld(handle);
        } catch (StoreException unreadable) {
            return cached != null ? cached : DiskCopier.DAMAGED;
        }
    }

    /** Each entry that goes has a row to give back. */
    @Override
    public boolean hearsClears() {
        return true;
    }

    @Override
    public void awaitListeners(Object key) {
        rules.awaitListeners(key);
    }
}
