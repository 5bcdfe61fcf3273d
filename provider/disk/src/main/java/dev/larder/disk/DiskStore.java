package dev.larder.disk;

import dev.larder.disk.files.Records;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.store.History;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Space;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver.Count;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The store that keeps values on disk. Keys, deadlines, locks and the order of eviction are in a heap store, the index,
 * whose weights are bytes on disk.
 *
 * <p>A read takes no key. If a write has taken the row of the handle that it found, it asks the index again.
 */
final class DiskStore extends DiskSlots implements Space {
    private final History history;
    private final Restart restart;
    private final Housekeeping housekeeping;
    private final boolean persistent;
    private final boolean slides;

    DiskStore(StoreContext context, Records records) {
        super(context, records);
        slides = context.lifetimes().renews();
        persistent = context.configuration().getDisk().orElseThrow().persistent();
        history = new DiskHistory(index.history(), records);
        restart = new Restart(context.cacheName(), this);
        housekeeping = new Housekeeping(this);
    }

    @Override
    public void start() {
        restart.restoreEntries();
        housekeeping.start();
    }

    @Override
    public @Nullable Object read(Object key, boolean expires) {
        Handle handle = (Handle) index.read(key, expires);
        if (handle == null) {
            return null;
        }
        Object cached = handle.cached;
        return cached != null && !(cached instanceof Encoded)
                ? heapHit(handle, cached)
                : readSlowly(key, handle, expires);
    }

    private @Nullable Object readSlowly(Object key, Handle found, boolean expires) {
        Handle handle = found;
        for (int attempt = 0; handle != null; attempt++) {
            Object value = valueOf(key, handle, Touch.ACCESS);
            if (value != null) {
                return value;
            }
            SpinLock.pause(attempt);
            handle = (Handle) index.read(key, expires);
        }
        return null;
    }

    @Override
    public @Nullable Object read(Object key, Touch touch, long maxAge, long leastVersion) {
        for (int attempt = 0; ; attempt++) {
            Handle handle = (Handle) index.read(key, touch, maxAge, leastVersion);
            Object value = handle == null ? null : valueOf(key, handle, touch);
            if (handle == null || value != null) {
                return value;
            }
            SpinLock.pause(attempt);
        }
    }

    @Override
    public @Nullable Snapshot snapshot(Object key, Touch touch) {
        for (int attempt = 0; ; attempt++) {
            Snapshot entry = index.snapshot(key, touch);
            Snapshot withValue = entry == null ? null : withValue(key, entry, touch);
            if (entry == null || withValue != null) {
                return withValue;
            }
            SpinLock.pause(attempt);
        }
    }

    private @Nullable Snapshot withValue(Object key, Snapshot entry, Touch touch) {
        Object value = valueOf(key, (Handle) entry.value(), touch);
        return value == null ? null : new Snapshot(value, entry.version(), entry.age(), entry.timeLeft());
    }

    /** The handle's value, or null if its entry has changed. Without a touch the tiers neither count nor learn. */
    private @Nullable Object valueOf(Object key, Handle handle, Touch touch) {
        Object cached = handle.cached;
        if (touch == Touch.NONE) {
            return cached != null ? cached : copier.fetch(handle);
        }
        if (cached instanceof Encoded value) {
            return promote(key, handle, value);
        }
        if (cached != null) {
            return heapHit(handle, cached);
        }
        Encoded value = copier.fetch(handle);
        if (value != null && value.body.length() > 0) {
            rules.count(Count.DISK_HIT);
            heap.admit(key, handle, value, value);
        }
        return value;
    }

    private Object heapHit(Handle handle, Object form) {
        heap.used(handle);
        rules.count(Count.LOCAL_HIT);
        return form;
    }

    /** A value is taken apart for quick copying only at its first hit in the heap, since many never have one. */
    private Object promote(Object key, Handle handle, Encoded value) {
        Object form;
        try {
            form = copier.toHeapForm(value);
        } catch (StoreException toldByThawing) {
            return value;
        }
        heap.admit(key, handle, value, form);
        return heapHit(handle, form);
    }

    @Override
    public KeyState probe(Object key, Touch touch) {
        KeyState state = index.probe(key, touch);
        return state == KeyState.VACANT && !records.isSettled() ? KeyState.UNKNOWN : state;
    }

    @Override
    public Walk walk(Touch touch) {
        Walk handles = index.walk(touch);
        return new Walk() {
            @Override
            public @Nullable Snapshot next() {
                for (Snapshot entry; (entry = handles.next()) != null; ) {
                    // A walk without a touch is after the keys.
                    Snapshot item = touch == Touch.NONE ? entry : withValue(key(), entry, Touch.NONE);
                    item = item != null ? item : snapshot(key(), Touch.NONE);
                    if (item != null) {
                        return item;
                    }
                }
                return null;
            }

            @Override
            public Object key() {
                return handles.key();
            }
        };
    }

    @Override
    public Runnable beginLoads(List<? extends Ticket> tickets, Touch touch, long maxAge, long leastVersion) {
        Runnable end = index.beginLoads(tickets, touch, maxAge, leastVersion);
        for (Ticket ticket : tickets) {
            if (ticket.found instanceof Handle handle) {
                Object value = valueOf(ticket.key, handle, Touch.NONE);
                ticket.found = value != null ? value : read(ticket.key, Touch.NONE, maxAge, leastVersion);
            }
        }
        return end;
    }

    @Override
    public void awaitLeaseEnd(Object key, long nanos) {
        index.awaitLeaseEnd(key, nanos);
    }

    @Override
    public long clear(boolean items) {
        long dropped = index.clear(items);
        heap.purge();
        keys.written();
        if (items) {
            records.settleAndShrink();
        } else {
            records.settle();
        }
        return dropped;
    }

    @Override
    public void setListening(boolean any, boolean synchronously) {
        journal.hasListeners = any;
        index.setListening(any, synchronously);
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public Space space() {
        return this;
    }

    @Override
    public Usage usage() {
        Usage onDisk = index.usage();
        return new Usage(onDisk.entries(), onDisk.bytes(), heap.space().usage().bytes());
    }

    @Override
    public long entriesThatFit() {
        long onDisk = index.entriesThatFit();
        long inBudget = keys.entriesThatFit();
        return inBudget == 0 ? onDisk : Math.min(onDisk, inBudget);
    }

    @Override
    public void setMaxEntries(long maxEntries) {
        heap.space().setMaxEntries(maxEntries);
    }

    @Override
    public void setMaxBytes(long maxBytes) {
        heap.space().setMaxBytes(maxBytes);
    }

    @Override
    public void cleanUp() {
        index.cleanUp();
        heap.space().cleanUp();
        if (records.repair()) {
            records.settle();
        }
    }

    @Override
    public void close(boolean destroy) {
        boolean delete = destroy || !persistent;
        try {
            housekeeping.stop();
            keys.leave();
            if (!delete && slides) {
                writeSlidDeadlines();
            }
        } finally {
            try {
                journal.leavingEntries = !delete;
                index.close(destroy);
                heap.close();
            } finally {
                records.close(delete);
            }
        }
    }

    private void writeSlidDeadlines() {
        Clock clock = records.clock();
        Walk walk = index.walk(Touch.NONE);
        // The clock is read before the time that is left, so the sum is never too late.
        long now = clock.exact();
        for (Snapshot entry; (entry = walk.next()) != null; now = clock.exact()) {
            Handle handle = (Handle) entry.value();
            long deadline = Clock.plus(now, entry.timeLeft());
            if (deadline > handle.deadline()) {
                journal.retimeIfPossible(handle, deadline);
            }
        }
    }
}
