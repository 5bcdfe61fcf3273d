package dev.larder.disk;

import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;
import dev.larder.disk.files.Records;
import dev.larder.internal.engine.HeapStore;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.footprint.Account;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the disk store changes entries. The index holds the key and decides everything; its {@link IndexJournal} writes a
 * value to the disk before any reader can see it.
 */
abstract class DiskSlots extends Store {
    final Records records;
    final DiskCopier copier;
    final HeapPart heap;
    final IndexJournal journal;
    final HeapStore index;
    final Account keys;
    final StoreObserver rules;
    private final boolean evicts;

    private static final class Held extends Slot {
        final Object key;
        final Slot inIndex;

        /** Whether a writer may have run since the last change. */
        boolean sourceChanged;

        /** The old value, which a restart must not find while the writer runs. */
        @Nullable
        Handle hidden;

        // The last write, for the heap part.
        @Nullable
        Handle written;

        @Nullable
        Encoded value;

        boolean loaded;

        Held(Object key, Slot inIndex) {
            this.key = key;
            this.inIndex = inIndex;
        }
    }

    DiskSlots(StoreContext context, Records records) {
        LarderConfiguration<?, ?> configuration = context.configuration();
        this.records = records;
        rules = context.observer();
        evicts = configuration.isEvictionEnabled();
        copier = new DiskCopier(context, records);
        heap = new HeapPart(context);
        journal = new IndexJournal(records, copier, heap, rules);
        long maxBytes = configuration.getDisk().orElseThrow().maxBytes();
        boolean adaptive = configuration.getEvictionPolicy() == EvictionPolicy.ADAPTIVE;
        index = new HeapStore(
                context.cacheName(),
                new Limits(Limits.NONE, maxBytes, true, evicts, adaptive, null),
                records.clock(),
                context.heapCopier(),
                context.lifetimes(),
                journal);
        keys = context.budget().join(context.cacheName(), new KeyBudget(index.budgeted()));
    }

    @Override
    public final Copier copier() {
        return copier;
    }

    @Override
    public final Slot hold(Object key) {
        return new Held(key, index.hold(key));
    }

    @Override
    public final List<Slot> holdAll(List<?> wanted) {
        List<Slot> slots = new ArrayList<>(wanted.size());
        for (Slot inIndex : index.holdAll(wanted)) {
            slots.add(new Held(wanted.get(slots.size()), inIndex));
        }
        return slots;
    }

    private static Slot inIndex(Slot slot) {
        return ((Held) slot).inIndex;
    }

    /** The handle, so that an operation that only asks whether there is a value does not read it. */
    @Override
    public final @Nullable Object get(Slot slot) {
        return index.get(inIndex(slot));
    }

    @Override
    public final long version(Slot slot) {
        return index.version(inIndex(slot));
    }

    @Override
    public final long lease(Slot slot) {
        return index.lease(inIndex(slot));
    }

    @Override
    public final long prepare(Slot slot, long weight, boolean changesSource) {
        Held held = (Held) slot;
        if (weight != NO_VALUE) {
            checkRoomForKey(held);
        }
        long ticket = index.prepare(held.inIndex, weight, changesSource);
        if (changesSource) {
            records.checkWritable();
            if (index.get(held.inIndex) instanceof Handle old) {
                held.hidden = old;
                records.setHidden(old, true);
            } else {
                records.settle();
            }
            held.sourceChanged = true;
        }
        return ticket;
    }

    private void checkRoomForKey(Held held) {
        if (!evicts && index.get(held.inIndex) == null && !keys.admits(1, 0)) {
            throw StoreException.full("has as many keys as its memory budget holds, and eviction is off. Remove"
                    + " entries, raise larder.memory-budget or the heap, or switch eviction on.");
        }
    }

    @Override
    public final void set(
            Slot slot, Object value, long weight, long ttl, boolean ownTimeout, long ticket, Cause cause) {
        Held held = (Held) slot;
        if (ticket == Ticket.NONE || cause == Cause.LOAD) {
            checkRoomForKey(held);
        }
        Handle handle = new Handle(records.nextSerial());
        Handle.Write write = new Handle.Write((Encoded) value);
        handle.write = write;
        try {
            index.set(held.inIndex, handle, weight, ttl, ownTimeout, ticket, cause);
        } catch (RuntimeException | Error failure) {
            if (!write.reported) {
                abandon(held, handle, write, cause, failure);
            }
            throw failure;
        } finally {
            handle.write = null;
            held.sourceChanged = false;
            if (handle.isStored()) {
                held.written = handle;
                held.value = write.value;
                held.loaded = cause == Cause.LOAD;
            } else if (write.reported && cause != Cause.LOAD) {
                // The value was too large, and took the old one with it.
                records.settle();
            }
        }
    }

    /** The old value is out of date after a failed write. It stays only where the cache may be all that has it. */
    private void abandon(Held held, Handle handle, Handle.Write write, Cause cause, Throwable failure) {
        boolean byDisk = failure instanceof StoreException refusal && refusal.isUnavailable();
        boolean overwritten = handle.isStored();
        records.discard(handle);
        if (overwritten || held.sourceChanged || (byDisk && evicts && cause != Cause.LOAD)) {
            index.remove(held.inIndex, Ticket.NONE, Cause.EVICTION);
        }
        if (byDisk && cause == Cause.LOAD) {
            rules.changed(copier.copy(held.key), write.value, null, StoreObserver.UNWEIGHED, Cause.SUPERSEDED);
        }
    }

    @Override
    public final boolean remove(Slot slot, long ticket, Cause cause) {
        try {
            return index.remove(inIndex(slot), ticket, cause);
        } finally {
            // Also for an absent key, whose evicted value may still be on disk.
            records.settle();
        }
    }

    @Override
    public final void keep(Slot slot, Touch touch, @Nullable Cause cause) {
        index.keep(inIndex(slot), touch, cause);
    }

    @Override
    public final void setTimeout(Slot slot, long ttl) {
        index.setTimeout(inIndex(slot), ttl);
    }

    @Override
    public final long setLease(Slot slot, long length) {
        return index.setLease(inIndex(slot), length);
    }

    @Override
    public final void release(Slot slot) {
        Held held = (Held) slot;
        try {
            if (held.hidden != null && held.hidden.isStored()) {
                records.setHidden(held.hidden, false);
            }
        } catch (StoreException logged) {
            // The writer has failed, which is what its caller has to hear. The old value lasts for this run.
        } finally {
            index.release(held.inIndex);
        }
        heap.purge();
        if (held.written != null && held.value != null) {
            // A value that is only written must not push out those that are read.
            if (held.loaded || !heap.isFull()) {
                heap.admit(held.key, held.written, held.value, held.value);
            }
            keys.written();
        }
    }
}
