package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.History;
import dev.larder.internal.store.InternalKey;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Space;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.TagTable;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store that keeps entries in this JVM's heap. */
public final class HeapStore extends HeapSlots implements Space, Background.Ticking {

    private final HeapReads reads;
    private final boolean weighed;
    private final History history;

    public HeapStore(
            String cacheName, Limits limits, Clock clock, Copier copier, Lifetimes lifetimes, StoreObserver observer) {
        super(cacheName, limits, clock, copier, lifetimes, observer);
        weighed = limits.weighed();
        reads = new HeapReads(entries, expirer);
        history = new TagTable(() -> entries.stamps.mark(clock));
        Background.startTicking(this);
    }

    @Override
    public @Nullable Object read(Object key) {
        return reads.read(key);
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
        return new NodeScan.Items(table, reads, touch);
    }

    /** A ticket is the stamp that the loaded value will carry. */
    @Override
    public Runnable beginLoads(List<? extends Ticket> tickets, Touch touch, long maxAge, long leastVersion) {
        for (int i = 0; i < tickets.size(); i++) {
            Ticket ticket = tickets.get(i);
            int hash = Table.hash(ticket.key);
            Node node = table.find(ticket.key, hash);
            ticket.version = nextStamp(table.segmentOf(hash), node == null ? 0 : node.stamp);
            ticket.found = node == null ? null : reads.read(ticket.key, touch, maxAge, leastVersion);
        }
        return () -> {};
    }

    private long nextStamp(Segment segment, long previous) {
        long now = entries.clock.lagging();
        segment.lock();
        try {
            segment.lastStamp = entries.stamps.after(Math.max(previous, segment.lastStamp), now);
            return segment.lastStamp;
        } finally {
            segment.unlock();
        }
    }

    @Override
    public void awaitLeaseEnd(Object key, long nanos) {
        Node node = table.find(key, Table.hash(key));
        Leases.Lease lease = node == null ? null : entries.leases.of(node);
        if (lease != null) {
            lease.await(entries.clock, nanos);
        }
    }

    @Override
    public long clear(boolean items) {
        List<Node> left = new ArrayList<>();
        long dropped = items ? entries.clearPlain(left) : 0;
        for (NodeScan scan = new NodeScan(table); !items && scan.hasNode(); ) {
            Node node = scan.nextNode();
            if (!InternalKey.isItem(node.key) || (node.value == null && node.has(Node.LEASED))) {
                left.add(node);
            }
        }
        for (Node held : left) {
            Node node = held;
            // Its holder may put a copy in its place.
            while (node != null && !node.hold(Waits.currentThread(), Waits.UNLIMITED)) {
                node = table.find(held.key, Table.hash(held.key));
            }
            if (node != null && !items && InternalKey.isItem(node.key) && node.heldValue() != null) {
                entries.release(node);
            } else if (node != null && entries.clearHeld(node)) {
                dropped++;
            }
        }
        capacity.resized();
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

    @Override
    public Usage usage() {
        long count = Math.max(0, entries.occupancy.entries());
        long bytes = weighed ? entries.occupancy.bytes() : Sizes.ofAll(new NodeSample(entries));
        return new Usage(count, bytes, bytes);
    }

    @Override
    public long entriesThatFit() {
        return capacity.entriesThatFit();
    }

    @Override
    public void cleanUp() {
        expirer.expireAllDue();
        capacity.resized();
    }

    @Override
    public void tick() {
        entries.recency.relax();
        table.resizer.tick();
        expirer.tick();
        capacity.tick();
    }

    @Override
    public void close(boolean destroy) {
        Background.stopTicking(this);
        expirer.close();
        capacity.close();
        entries.close();
    }
}
