package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Walk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The store that keeps entries in this JVM's heap, and evicts the least recently used. */
public final class HeapStore extends Store implements Background.Ticking {
    private static final int SIZE_SAMPLE = 256;
    private static final long FIRST_PATIENCE_NANOS = 200_000;
    private static final long MOST_PATIENCE_NANOS = 100_000_000;

    final Entries entries;
    final Expirer expirer;
    final Capacity capacity;

    private final HeapReads reads;
    private final Table table;
    private final Copier copier;
    private final boolean weighed;

    public HeapStore(
            String cacheName, Limits limits, Clock clock, Copier copier, Lifetimes lifetimes, StoreObserver observer) {
        this.copier = copier;
        weighed = limits.weighed();
        entries = new Entries(limits, clock, lifetimes);
        table = entries.table;
        expirer = new Expirer(entries, observer);
        reads = new HeapReads(entries, expirer);
        capacity = new Capacity(cacheName, limits, entries, expirer, observer);
        Background.startTicking(this);
    }

    @Override
    public Copier copier() {
        return copier;
    }

    @Override
    public @Nullable Object read(Object key) {
        return reads.read(key);
    }

    @Override
    public @Nullable Object read(Object key, long maxAge, long leastVersion) {
        return maxAge == Snapshot.ANY_AGE && leastVersion == Snapshot.ANY_VERSION
                ? reads.read(key)
                : reads.read(key, maxAge, leastVersion);
    }

    @Override
    public @Nullable Snapshot readEntry(Object key) {
        return reads.readEntry(key);
    }

    @Override
    public boolean useIfSurelyPresent(Object key) {
        return reads.contains(key, true);
    }

    @Override
    public @Nullable Snapshot peek(Object key) {
        return reads.peek(key);
    }

    @Override
    public boolean contains(Object key) {
        return reads.contains(key, false);
    }

    @Override
    public boolean isSurelyVacant(Object key) {
        return table.find(key, Table.hash(key)) == null;
    }

    @Override
    public boolean isHeldByCaller(Object key) {
        Node node = table.find(key, Table.hash(key));
        return node != null && node.holder() == Waits.currentThread();
    }

    @Override
    public Slot hold(Object key) {
        return holdOne(key);
    }

    private HeapSlot holdOne(Object key) {
        int hash = Table.hash(key);
        int thread = Waits.currentThread();
        Node node = table.find(key, hash);
        if (node == null || !node.tryHold(thread)) {
            node = Objects.requireNonNull(holdNode(key, hash, node, thread, Waits.UNLIMITED));
        }
        return open(node);
    }

    /** Holds the node that was found for the key, or a later or a new one; null if patience ran out. */
    private @Nullable Node holdNode(Object key, int hash, @Nullable Node found, int thread, long patience) {
        for (Node node = found; ; node = table.find(key, hash)) {
            if (node == null) {
                Node added = table.add(copier.copy(key), hash, thread);
                if (added != null) {
                    return added;
                }
            } else if (node.hold(thread, patience)) {
                return node;
            } else if (!node.isGone()) {
                return null;
            }
        }
    }

    private HeapSlot open(Node node) {
        HeapSlot slot = new HeapSlot(this, node);
        try {
            slot.settle();
        } catch (Throwable failure) {
            entries.release(node);
            throw failure;
        }
        return slot;
    }

    /**
     * Waits without limit only for one key, while holding no other. So a blocked key holds up the rest just briefly,
     * and no order of keys can deadlock. Going by hash makes it rare that two bulk calls have to back off.
     */
    @Override
    public List<Slot> holdAll(List<?> keys) {
        long[] order = new long[keys.size()];
        Arrays.setAll(order, i -> (long) Table.hash(keys.get(i)) << Integer.SIZE | i);
        Arrays.sort(order);
        HeapSlot[] slots = new HeapSlot[order.length];
        int contended = order.length == 0 ? -1 : (int) order[0];
        try {
            for (long patience = FIRST_PATIENCE_NANOS; contended >= 0; ) {
                Slot.closeAll(Arrays.asList(slots));
                Arrays.fill(slots, null);
                slots[contended] = holdOne(keys.get(contended));
                contended =
                        holdRest(keys, order, slots, ThreadLocalRandom.current().nextLong(patience / 2, patience));
                patience = Math.min(2 * patience, MOST_PATIENCE_NANOS);
            }
        } catch (Throwable failure) {
            Slot.closeAll(Arrays.asList(slots));
            throw failure;
        }
        HeapSlot.Group group = new HeapSlot.Group(slots.length);
        for (HeapSlot slot : slots) {
            slot.join(group);
        }
        return List.of(slots);
    }

    /** The index of a key that stayed held for too long, or -1 once all are held. */
    private int holdRest(List<?> keys, long[] order, HeapSlot[] slots, long patience) {
        int thread = Waits.currentThread();
        for (long hashAndIndex : order) {
            int index = (int) hashAndIndex;
            if (slots[index] == null) {
                Object key = keys.get(index);
                int hash = (int) (hashAndIndex >> Integer.SIZE);
                Node node = holdNode(key, hash, table.find(key, hash), thread, patience);
                if (node == null) {
                    return index;
                }
                slots[index] = open(node);
            }
        }
        return -1;
    }

    /** The ticket is the stamp that the loaded value will carry. */
    @Override
    public long beginLoad(Object key) {
        int hash = Table.hash(key);
        Node node = table.find(key, hash);
        long previous = node == null ? 0 : node.stamp;
        long now = entries.clock.lagging();
        Segment segment = table.segmentOf(hash);
        segment.lock();
        long ticket = entries.stamps.after(Math.max(previous, segment.lastStamp), now);
        segment.lastStamp = ticket;
        segment.unlock();
        return ticket;
    }

    @Override
    public long mark() {
        return entries.stamps.mark(entries.clock);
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
    public Iterator<Object> keys() {
        return new NodeScan.Keys(table);
    }

    @Override
    public Walk walk() {
        return new NodeScan.Items(table, reads);
    }

    @Override
    public void clear() {
        for (Node held : clearUnheld()) {
            Node node = held;
            // Its holder may put a copy in its place.
            while (node != null && !node.hold(Waits.currentThread(), Waits.UNLIMITED)) {
                node = table.find(held.key, Table.hash(held.key));
            }
            if (node != null) {
                drop(node);
            }
        }
        capacity.resized();
    }

    /** Returns the nodes that were held. */
    private List<Node> clearUnheld() {
        List<Node> left = new ArrayList<>();
        for (int index = 0; index < table.segmentCount(); index++) {
            if (table.segment(index).count > 0) {
                entries.clearPlain(index, left);
            }
        }
        List<Node> held = new ArrayList<>();
        for (Node node : left) {
            if (node.tryHold(Node.ENGINE)) {
                drop(node);
            } else {
                held.add(node);
            }
        }
        entries.queue.clear();
        table.resizer.finish();
        return held;
    }

    private void drop(Node held) {
        entries.empty(held);
        entries.release(held);
    }

    @Override
    public void setListening(boolean any, boolean synchronously) {
        expirer.setSynchronousListeners(synchronously);
    }

    @Override
    public Usage usage() {
        long count = Math.max(0, entries.occupancy.entries());
        return new Usage(count, weighed ? entries.occupancy.bytes() : sampleBytes(count));
    }

    @Override
    public long entriesThatFit() {
        return capacity.entriesThatFit();
    }

    private long sampleBytes(long count) {
        double bytes = 0;
        int values = 0;
        for (NodeScan scan = new NodeScan(table); values < SIZE_SAMPLE && scan.hasNode(); ) {
            Node node = scan.nextNode();
            Object value = node.value;
            if (value != null) {
                bytes += (double) Sizes.ofEntry(node.key, value);
                values++;
            }
        }
        return values == 0 ? 0 : Math.round(bytes / values * (double) count);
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
        clearUnheld();
    }
}
