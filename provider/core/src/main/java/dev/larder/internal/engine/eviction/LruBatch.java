package dev.larder.internal.engine.eviction;

import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The nodes whose last use lies in one range, gathered by a scan that can be spread out, and split by use into chunks
 * that are sorted one at a time.
 */
final class LruBatch {
    /** Up to this size a cache is scanned and sorted whole, in about a millisecond. */
    static final int SMALL = 1 << 16;

    /** From this size on a scan takes so long that readers help to avoid one. */
    static final int LARGE = 1 << 19;

    private static final int MOST_CHUNKS = 128;
    private static final int LEAST_CHUNK = 4096;
    private static final int SAMPLES_FOR_A_CHUNK = 32;
    private static final int BLOCKS_AT_ONCE = 16;

    private final Table table;

    /** Uses in this range, both ends included, belong to the batch before. */
    private final long queuedFrom;

    private final long queuedTo;

    /** The highest use in each chunk, rising. */
    private final long[] limits;

    private final List<List<Node>> chunks = new ArrayList<>();
    private final List<Node> found = new ArrayList<>();
    private long position;
    private int size;
    private int taken;
    private int nextChunk;

    LruBatch(Table table, long entries, long queuedFrom, long queuedTo, long fence, boolean whole) {
        this.table = table;
        this.queuedFrom = queuedFrom;
        this.queuedTo = queuedTo;
        limits = whole || entries <= SMALL ? new long[] {fence} : sampleLimits(entries, fence);
        for (int i = 0; i < limits.length; i++) {
            chunks.add(new ArrayList<>(entries <= SMALL ? (int) Math.max(0, entries) + Table.BLOCK : 0));
        }
    }

    private long[] sampleLimits(long entries, long fence) {
        // A larger batch takes fewer scans, and more memory.
        int share = entries < LARGE ? 2 : 5;
        int count = (int) Math.min(MOST_CHUNKS, entries / share / LEAST_CHUNK);
        List<Node> sample = new ArrayList<>();
        for (int block = 0; block < count * SAMPLES_FOR_A_CHUNK / 2; block++) {
            table.scan(ThreadLocalRandom.current().nextLong(Table.END) & -Table.BLOCK, 1, sample);
        }
        long[] uses = new long[sample.size()];
        int usable = 0;
        for (Node node : sample) {
            long used = node.usage;
            if (used > queuedTo && used <= fence) {
                uses[usable++] = used;
            }
        }
        if (usable == 0) {
            return new long[] {fence};
        }
        Arrays.sort(uses, 0, usable);
        long wanted = Math.min(usable - 1, uses.length / share);
        long[] sampled = new long[count];
        Arrays.setAll(sampled, i -> uses[(int) (wanted * (i + 1) / count)]);
        return sampled;
    }

    long limit() {
        return limits[limits.length - 1];
    }

    /** Whether it begins at the oldest entry, and not where another batch ends. */
    boolean isOfOldest() {
        return queuedTo < 0;
    }

    int size() {
        return size;
    }

    boolean isGathered() {
        return position == Table.END;
    }

    double shareGathered() {
        return (double) position / Table.END;
    }

    /** Scans a little further. */
    void gather() {
        if (limits.length == 1 && isOfOldest()) {
            // Sorting leaves out the nodes past the limit, so there is nothing to decide here.
            position = table.scan(position, BLOCKS_AT_ONCE, chunks.get(0));
            size = chunks.get(0).size();
            return;
        }
        found.clear();
        long next = table.scan(position, BLOCKS_AT_ONCE, found);
        long limit = limit();
        for (int from = 0; from < found.size(); from += Long.SIZE) {
            long wanted = 0;
            for (int i = Math.min(found.size(), from + Long.SIZE) - 1; i >= from; i--) {
                long used = found.get(i).usage;
                // By sign bits, because a branch here would be a coin toss for the processor.
                wanted = wanted << 1 | (~(limit - used) & ((queuedTo - used) | (used - queuedFrom))) >>> 63;
            }
            size += Long.bitCount(wanted);
            for (; wanted != 0; wanted &= wanted - 1) {
                Node node = found.get(from + Long.numberOfTrailingZeros(wanted));
                chunks.get(chunkOf(node.usage)).add(node);
            }
        }
        // Last, so that a step that runs out of memory is taken again.
        position = next;
        if (isGathered() && size <= LARGE) {
            // The spare room would be a quarter of the queue's memory. Copying a larger batch would stall.
            chunks.forEach(chunk -> ((ArrayList<Node>) chunk).trimToSize());
        }
    }

    private int chunkOf(long used) {
        int low = 0;
        for (int span = limits.length; span > 1; span -= span / 2) {
            low += (int) ((limits[low + span / 2 - 1] - used) >> 63) & (span / 2);
        }
        return low;
    }

    boolean hasChunk() {
        return nextChunk < limits.length;
    }

    SortedChunk takeChunk() {
        SortedChunk chunk = new SortedChunk(chunks.get(nextChunk), limits[nextChunk]);
        taken += chunks.set(nextChunk++, List.of()).size();
        return chunk;
    }

    /** How much of the batch is behind the caller, who has so many nodes left of the last chunk taken. */
    double shareTaken(int leftInChunk) {
        return size == 0 ? 1 : (double) (taken - leftInChunk) / size;
    }
}
