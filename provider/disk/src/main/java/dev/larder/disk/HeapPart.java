package dev.larder.disk;

import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.engine.HeapStore;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.footprint.MemoryBudget;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Space;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Ticket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decides which values are also kept in the heap, within the cache's own bounds. A value hangs on its {@link Handle}, so
 * a hit needs no second look-up, and one that belongs to an outdated handle can never be served.
 */
final class HeapPart implements StoreObserver {
    /** A use is passed on only once one part in so many of the values have been admitted since the last. */
    private static final int NOTICE_PARTS = 8;

    private static final int ADMISSIONS_BETWEEN_COUNTS = 64;

    private final HeapStore store;
    private final boolean hasWeigher;

    /** Removing a value can make the memory budget evict from the index, so the index's reports must not do it. */
    private final Queue<Handle> outdated = new ConcurrentLinkedQueue<>();

    // Races on these two only move the moment of a notice.
    private int admissions;
    private int quietAdmissions;

    /** Whether the latest value to leave was evicted. */
    private boolean full;

    HeapPart(StoreContext context) {
        LarderConfiguration<?, ?> configuration = context.configuration();
        hasWeigher = configuration.getWeigher().isPresent();
        long maxEntries = configuration.getMaxEntries().orElse(Limits.NONE);
        long maxBytes = configuration.getMaxBytes().orElse(Limits.NONE);
        // Every value is on disk, so the heap loses nothing by giving way to the collector, whatever its bound.
        MemoryBudget budget =
                maxEntries == Limits.NONE && maxBytes == Limits.NONE ? context.budget() : MemoryBudget.BACKSTOP_ONLY;
        boolean adaptive = configuration.getEvictionPolicy() == EvictionPolicy.ADAPTIVE;
        store = new HeapStore(
                context.cacheName(),
                new Limits(maxEntries, maxBytes, true, true, adaptive, budget),
                Clock.system(),
                Copier.BY_REFERENCE,
                Lifetimes.AS_WRITTEN,
                this);
    }

    void used(Handle handle) {
        int now = admissions;
        if (now - handle.noticedAt > quietAdmissions) {
            handle.noticedAt = now;
            store.read(handle, true);
        }
    }

    /** Whether a value would have to push another out. */
    boolean isFull() {
        return full;
    }

    /** Keeps a value in one of its forms, unless another thread is busy with it. */
    void admit(Object key, Handle handle, Encoded value, Object form) {
        long byWeigher = value.body.heapWeight();
        long weight = hasWeigher && byWeigher != UNWEIGHED
                ? byWeigher
                : Sizes.ofEntry(key, form instanceof Encoded ? value.body.bytes() : form);
        Slot slot = store.tryHold(handle);
        if (slot == null) {
            return;
        }
        try {
            handle.noticedAt = ++admissions;
            store.set(slot, form, weight, Lifetimes.FOREVER, false, Ticket.NONE, Cause.WRITE);
        } finally {
            store.release(slot);
        }
        // The value is set before this looks, and a handle is outdated before forget() looks, so one sees the other.
        if (!handle.isStored()) {
            forget(handle);
        }
        if (admissions % ADMISSIONS_BETWEEN_COUNTS == 0) {
            quietAdmissions = (int) (store.usage().entries() / NOTICE_PARTS);
        }
    }

    @Override
    public void changed(Object key, @Nullable Object oldValue, @Nullable Object newValue, long oldWeight, Cause cause) {
        ((Handle) key).cached = newValue;
        if (newValue == null) {
            full = cause == Cause.EVICTION;
        }
    }

    /** Notes that the handle's entry has changed. The next {@link #purge} frees the room. */
    void forget(Handle handle) {
        if (handle.cached != null) {
            outdated.add(handle);
        }
    }

    boolean needsPurge() {
        return !outdated.isEmpty();
    }

    void purge() {
        for (Handle handle; (handle = outdated.poll()) != null; ) {
            Slot slot = store.hold(handle);
            try {
                store.remove(slot, Ticket.NONE, Cause.INVALIDATION);
            } finally {
                store.release(slot);
            }
        }
    }

    Space space() {
        purge();
        return store.space();
    }

    void close() {
        store.close(true);
        outdated.clear();
    }
}
