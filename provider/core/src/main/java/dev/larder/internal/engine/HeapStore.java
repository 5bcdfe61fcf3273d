package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.engine.expiry.Leases;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Segment;
import dev.larder.internal.footprint.Budgeted;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.History;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Space;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.TagTable;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import dev.larder.internal.support.StackHeadroom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store that keeps entries in this JVM's heap. */
public final class HeapStore extends HeapSlots implements Space, Background.Ticking {
    private final HeapReads reads;
    private final History history;

    public HeapStore(
            String cacheName, Limits limits, Clock clock, Copier copier, Lifetimes lifetimes, StoreObserver observer) {
        super(cacheName, limits, clock, copier, lifetimes, observer);
        reads = new HeapReads(entries, expirer, lifetimes.refreshAfter());
        history = new TagTable(() -> entries.stamps.mark(clock));
        Background.startTicking(this);
    }

    @Override
    public @Nullable Object read(Object key, boolean expires) {
        return reads.read(key, expires);
    }

    @Override
    public @Nullable Object read(Object key, Touch touch, long maxAge, long leastVersion) {
        return reads.read(key, touch, maxAge, leastVersion);
    }

    @Override
    public @Nullable Snapshot snapshot(Object key, Touch touch) {
        return reads.snapshot(key, touch);
    }

    @Override
    public KeyState probe(Object key, Touch touch) {
        return reads.probe(key, touch);
    }

    @Override
    public Walk walk(Touch touch) {
        return new ItemWalk(table, reads, touch);
    }

    /** A ticket is the stamp that the loaded value will carry. */
    @Override
    public Runnable beginLoads(List<? extends Ticket> tickets, Touch touch, long maxAge, long leastVersion) {
        for (int i = 0; i < tickets.size(); i++) {
            Ticket ticket = tickets.get(i);
            int hash = table.hash(ticket.key);
            Node node = table.find(ticket.key, hash);
            ticket.version = nextStamp(hash, node == null ? 0 : node.stamp);
            // No entry is younger than no time, so a reload of every key is spared the clock.
            ticket.found = node == null || maxAge == 0 ? null : reads.read(ticket.key, touch, maxAge, leastVersion);
        }
        return () -> {};
    }

    private long nextStamp(int hash, long previous) {
        long now = entries.clock.lagging();
        StackHeadroom.ensure();
        Segment segment = table.lock(hash);
        try {
            segment.lastStamp = entries.stamps.after(Math.max(previous, segment.lastStamp), now);
            return segment.lastStamp;
        } finally {
            segment.unlock();
        }
    }

    @Override
    public void awaitLeaseEnd(Object key, long nanos) {
        Node node = table.find(key);
        Leases.Lease lease = node == null ? null : entries.leases.of(node);
        if (lease != null) {
            lease.await(entries.clock, nanos);
        }
    }

    @Override
    public long clear(boolean items) {
        long dropped = clearing.clear(items);
        capacity.resized(null);
        return dropped;
    }

    @Override
    public void setListening(boolean any, boolean synchronously) {
        expirer.setSynchronousListeners(synchronously);
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public Space space() {
        return this;
    }

    /** The store as a budget sees it, for an owner that joins one itself. */
    public Budgeted budgeted() {
        return capacity.budgeted();
    }

    @Override
    public Usage usage() {
        // Writes that raced with a clear are counted rightly only after its sweep.
        clearing.sweep();
        long count = Math.max(0, entries.occupancy.entries());
        long bytes = capacity.isWeighed() ? entries.occupancy.bytes() : Sizes.ofAll(new NodeSample(entries));
        return new Usage(count, bytes, bytes);
    }

    @Override
    public long entriesThatFit() {
        return capacity.entriesThatFit();
    }

    @Override
    public void cleanUp() {
        expirer.expireAllDue();
        capacity.resized(null);
    }

    @Override
    public void setMaxEntries(long maxEntries) {
        capacity.setMaxEntries(maxEntries);
    }

    @Override
    public void setMaxBytes(long maxBytes) {
        capacity.setMaxBytes(maxBytes);
    }

    @Override
    public void tick() {
        table.tick();
        clearing.tick();
        expirer.tick();
        capacity.tick();
    }

    @Override
    public void close(boolean destroy) {
        Background.stopTicking(this);
        expirer.close();
        capacity.close();
        clearing.close();
    }
}
