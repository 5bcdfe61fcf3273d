package dev.larder.internal.engine.eviction;

import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.support.StackHeadroom;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The next entries to evict, least recently used first.
 *
 * <p>Invariant: every entry outside this queue was used later than every entry in it whose use is unchanged, apart
 * from entries that were held or leased when their turn came. The queue changes only under its lock.
 *
 * <p>A large cache gathers its next batch a little at a time while this one is used up. Reads use it up too, since an
 * entry that is read loses its place. So in a very large cache the readers gather a replacement in time, which spares
 * the next writer a scan of the whole table.
 */
final class LruQueue extends SpinLock {
    private static final SortedChunk NO_CHUNK = new SortedChunk(List.of(), 0);

    private static final @Nullable Node[] NO_NODES = new Node[0];
    private static final int FRONT = 32;

    /** The next batch is gathered this much faster than the current one is used up. */
    private static final double LEAD = 1.5;

    // The shares of a batch that reads have outdated when its replacement is begun, and when that is complete.
    private static final double REPLACEMENT_BEGINS = 0.5;
    private static final double REPLACEMENT_ENDS = 0.875;

    private static final int MOST_STEPS_FOR_A_READER = 64;

    private final Table table;
    private final LongSupplier fence;
    private final Occupancy occupancy;

    /** Entries that were passed over for a lease that has since lapsed, by use. Changed without the lock. */
    private final ConcurrentSkipListMap<Long, Node> restored = new ConcurrentSkipListMap<>();

    /** The next few nodes of the chunk. Their index is here to share the lock's cache line. */
    private @Nullable Node[] front = NO_NODES;

    private int next;
    private int end;

    private SortedChunk chunk = NO_CHUNK;
    private @Nullable LruBatch current;
    private @Nullable LruBatch upcoming;

    /** The use of the node whose turn came last. */
    private long reached = -1;

    /** The last use that is queued or being gathered, in a cache whose readers help; else -1. Read without the lock. */
    private long horizon = -1;

    /** About how many entries within the horizon were used since the current batch was begun or opened. */
    private long outdated;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads that prefetch.
    private int sink;

    private volatile boolean prepared;

    /** Cheaper to ask than the map. It is set after an entry is put there. */
    private volatile boolean anyRestored;

    LruQueue(Table table, LongSupplier fence, Occupancy occupancy) {
        this.table = table;
        this.fence = fence;
        this.occupancy = occupancy;
    }

    /** For a holder of the lock. */
    @Nullable
    Node holdVictim() {
        // First, because nothing may fail once a victim is held.
        if (occupancy.entries() > LruBatch.SMALL) {
            gatherIfBehind();
        }
        Node node = anyRestored ? holdRestored() : null;
        if (node == null) {
            node = holdFromChunk();
        }
        return node != null ? node : holdFromLaterChunks();
    }

    private @Nullable Node holdRestored() {
        anyRestored = false;
        for (var entry = restored.pollFirstEntry(); entry != null; entry = restored.pollFirstEntry()) {
            if (entry.getValue().usage == entry.getKey() && entry.getValue().tryHoldToEvict()) {
                anyRestored = true;
                return entry.getValue();
            }
        }
        return null;
    }

    private @Nullable Node holdFromChunk() {
        for (Node node = peek(); node != null; node = peek()) {
            // Its key may be large.
            front[next++] = null;
            reached = node.usage;
            if (node.tryHoldToEvict()) {
                return node;
            }
        }
        return null;
    }

    /** The chunk's least recently used node, left in place; null when none is left. */
    private @Nullable Node peek() {
        for (; next < end || refill(); next++) {
            Node node = Objects.requireNonNull(front[next]);
            if (node.usage <= chunk.limit) {
                return node;
            }
        }
        return null;
    }

    /** Also touches the nodes and their buckets all at once, so that the processor fetches them side by side. */
    private boolean refill() {
        if (chunk.left() == 0) {
            return false;
        }
        // A new array, since filling an old one would pay the collector's write barrier.
        @Nullable Node[] nodes = new Node[FRONT];
        int count = chunk.take(nodes);
        sink = table.prefetch(nodes, count);
        front = nodes;
        next = 0;
        end = count;
        return true;
    }

    /** Goes through the queued chunks, then a fresh batch, and at last through every node there is. */
    private @Nullable Node holdFromLaterChunks() {
        int freshBatches = 0;
        Node node = null;
        while (node == null) {
            if (!hasChunk() && upcoming == null) {
                if (freshBatches == 2) {
                    return null;
                }
                begin(-1, ++freshBatches == 2);
            }
            openChunk();
            node = holdFromChunk();
        }
        return node;
    }

    /** Begins a batch of the oldest entries, without those that are queued up to the given use. */
    private LruBatch begin(long queuedTo, boolean whole) {
        long entries = occupancy.entries();
        LruBatch batch = new LruBatch(table, entries, Math.max(0, reached), queuedTo, fence.getAsLong(), whole);
        upcoming = batch;
        horizon = entries >= LruBatch.LARGE ? batch.limit() : -1;
        return batch;
    }

    private boolean hasChunk() {
        return current != null && current.hasChunk();
    }

    private void openChunk() {
        if (!hasChunk()) {
            LruBatch batch = Objects.requireNonNull(upcoming);
            while (!batch.isGathered()) {
                batch.gather();
            }
            makeCurrent(batch);
            outdated = 0;
        }
        open(Objects.requireNonNull(current).takeChunk());
    }

    private void open(SortedChunk opened) {
        chunk = opened;
        front = NO_NODES;
        next = 0;
        end = 0;
    }

    private void makeCurrent(LruBatch gathered) {
        current = gathered;
        upcoming = null;
        open(NO_CHUNK);
    }

    /** Scans a little if the next batch would not be ready in time, and tells whether it did. */
    private boolean gatherIfBehind() {
        LruBatch batch = upcoming != null ? upcoming : begin(current == null ? -1 : current.limit(), false);
        double due = current == null ? 1 : LEAD * current.shareTaken(chunk.left());
        if (batch.isGathered() || batch.shareGathered() >= due) {
            return false;
        }
        batch.gather();
        return true;
    }

    /** Notes a use that stands for so many, of a node whose last use was the given one. */
    void noteUses(long before, int uses) {
        if (before > 0 && before <= horizon) {
            StackHeadroom.ensure();
            lock();
            try {
                outdated += uses;
                keepUpWithReads();
            } catch (OutOfMemoryError noRoom) {
                // The read needs none of this, and the next eviction begins afresh.
                reset();
            } finally {
                unlock();
            }
        }
    }

    private void keepUpWithReads() {
        LruBatch queued = current;
        if (queued == null) {
            return;
        }
        if (peek() == null && queued.hasChunk()) {
            openChunk();
        }
        double share = (double) outdated / Math.max(1, queued.size());
        if (share < REPLACEMENT_BEGINS) {
            return;
        }
        LruBatch batch = upcoming != null && upcoming.isOfOldest() ? upcoming : begin(-1, false);
        double due = (share - REPLACEMENT_BEGINS) / (REPLACEMENT_ENDS - REPLACEMENT_BEGINS);
        for (int step = 0;
                step < MOST_STEPS_FOR_A_READER && !batch.isGathered() && batch.shareGathered() < due;
                step++) {
            batch.gather();
        }
        if (batch.isGathered()) {
            outdated -= (long) (REPLACEMENT_BEGINS * queued.size());
            makeCurrent(batch);
        }
    }

    /** Whether a large cache that is about to evict has gathered its first batch. */
    boolean isPrepared() {
        return prepared;
    }

    /** See {@link Policy#prepare}. */
    boolean prepare() {
        lock();
        try {
            if (gatherIfBehind()) {
                return true;
            }
            prepared = true;
            if (peek() != null) {
                return false;
            }
            openChunk();
            return true;
        } finally {
            unlock();
        }
    }

    /** Gives a node whose lease has lapsed its place back. */
    void restore(Node node) {
        if (node.usage <= reached) {
            restored.put(node.usage, node);
            anyRestored = true;
        }
    }

    /** For a holder of the lock. */
    void reset() {
        open(NO_CHUNK);
        current = null;
        upcoming = null;
        reached = -1;
        horizon = -1;
        outdated = 0;
        prepared = false;
        restored.clear();
    }
}
