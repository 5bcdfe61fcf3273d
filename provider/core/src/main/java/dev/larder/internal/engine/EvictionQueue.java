package dev.larder.internal.engine;

import dev.larder.internal.concurrent.SpinLock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The next entries to evict, least recently used first.
 *
 * <p>Invariant: every entry outside this queue was used later than every entry in it whose use is unchanged, apart
 * from entries that were held or leased when their turn came. The queue changes only under its lock, and no user code
 * runs while that lock is held. A large cache gathers its next batch a little at a time while this one is used up.
 */
final class EvictionQueue extends SpinLock {
    private static final SortedChunk NO_CHUNK = new SortedChunk(List.of(), 0);

    /** The next batch is gathered this much faster than the current one is used up. */
    private static final double LEAD = 1.5;

    private final Table table;
    private final Recency recency;
    private final Occupancy occupancy;

    /** Entries that were passed over for a lease that has since lapsed, by use. Changed without the lock. */
    private final ConcurrentSkipListMap<Long, Node> restored = new ConcurrentSkipListMap<>();

    private SortedChunk chunk = NO_CHUNK;
    private @Nullable EvictionBatch current;
    private @Nullable EvictionBatch upcoming;

    /** The use of the node whose turn came last. */
    private long reached = -1;

    private volatile boolean prepared;

    /** Cheaper to ask than the map. It is set after an entry is put there. */
    private volatile boolean anyRestored;

    EvictionQueue(Table table, Recency recency, Occupancy occupancy) {
        this.table = table;
        this.recency = recency;
        this.occupancy = occupancy;
    }

    /** Takes hold of the least recently used entry that may go; null if there is none. For a holder of the lock. */
    @Nullable
    Node holdVictim() {
        Node node = anyRestored ? holdRestored() : null;
        if (node == null) {
            node = holdFromChunk();
        }
        if (node == null) {
            node = holdFromLaterChunks();
        }
        if (occupancy.entries() > EvictionBatch.SMALL) {
            gatherIfBehind();
        }
        return node;
    }

    private @Nullable Node holdRestored() {
        anyRestored = false;
        for (var entry = restored.pollFirstEntry(); entry != null; entry = restored.pollFirstEntry()) {
            if (entry.getValue().used == entry.getKey() && tryHold(entry.getValue())) {
                anyRestored = true;
                return entry.getValue();
            }
        }
        return null;
    }

    private @Nullable Node holdFromChunk() {
        chunk.fetchAhead(table);
        for (Node node = chunk.peek(); node != null; node = chunk.peek()) {
            chunk.advance();
            reached = node.used;
            if (tryHold(node)) {
                return node;
            }
        }
        return null;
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
                upcoming = new EvictionBatch(table, occupancy.entries(), 0, -1, recency.fence(), ++freshBatches == 2);
            }
            openChunk();
            node = holdFromChunk();
        }
        return node;
    }

    private static boolean tryHold(Node node) {
        if (node.value == null || node.has(Node.LEASED) || !node.tryHold(Node.ENGINE)) {
            return false;
        }
        if (node.has(Node.LEASED) || node.deadline() == Node.UNANNOUNCED) {
            node.release();
            return false;
        }
        return true;
    }

    private boolean hasChunk() {
        return current != null && current.hasChunk();
    }

    private void openChunk() {
        EvictionBatch batch = Objects.requireNonNull(hasChunk() ? current : upcoming);
        if (!hasChunk()) {
            while (!batch.isGathered()) {
                batch.gather();
            }
            current = batch;
            upcoming = null;
        }
        chunk = batch.takeChunk();
    }

    /** Scans a little if the next batch would not be ready in time, and tells whether it did. */
    private boolean gatherIfBehind() {
        EvictionBatch batch = upcoming;
        if (batch == null) {
            long queuedTo = current == null ? -1 : current.limit();
            batch = new EvictionBatch(
                    table, occupancy.entries(), Math.max(0, reached), queuedTo, recency.fence(), false);
            upcoming = batch;
        }
        double due = current == null ? 1 : LEAD * current.shareTaken(chunk.left());
        if (batch.isGathered() || batch.shareGathered() >= due) {
            return false;
        }
        batch.gather();
        return true;
    }

    /** Whether a large cache that is about to evict has gathered its first batch. */
    boolean isPrepared() {
        return prepared;
    }

    /** Does a little of the work that the next eviction would have to do, and tells whether there may be more. */
    boolean prepare() {
        lock();
        try {
            if (gatherIfBehind()) {
                return true;
            }
            prepared = true;
            if (chunk.peek() != null) {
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
        if (node.used <= reached) {
            restored.put(node.used, node);
            anyRestored = true;
        }
    }

    /** Lets go of all nodes. */
    void clear() {
        lock();
        reset();
        unlock();
    }

    /** As {@link #clear}, for a caller that must not wait. */
    void clearUnlessInUse() {
        if (tryLock()) {
            reset();
            unlock();
        }
    }

    private void reset() {
        chunk = NO_CHUNK;
        current = null;
        upcoming = null;
        reached = -1;
        prepared = false;
        restored.clear();
    }
}
