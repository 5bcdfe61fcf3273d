package dev.larder.internal.engine.eviction;

import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes in the order of their last use. One that is used again passes the limit, and is skipped. */
final class SortedChunk {
    private static final int DIGIT_BITS = 11;
    private static final int PREFETCHED = 32;
    private static final int FEW = 24;

    private final List<Node> nodes;
    private final long limit;
    private final int[] order;
    private final int size;
    private int head;
    private int fetched;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads that prefetch.
    private int sink;

    SortedChunk(List<Node> nodes, long limit) {
        this.nodes = nodes;
        this.limit = limit;
        long[] uses = new long[nodes.size()];
        int[] indexes = new int[uses.length];
        int count = 0;
        long least = Long.MAX_VALUE;
        for (int i = 0; i < uses.length; i++) {
            uses[i] = nodes.get(i).usage;
            least = Math.min(least, uses[i]);
            indexes[count] = i;
            count += uses[i] <= limit ? 1 : 0;
        }
        size = count;
        order = count <= FEW ? sortByInsertion(indexes, uses) : sortByDigits(indexes, uses, least);
    }

    private int[] sortByInsertion(int[] indexes, long[] uses) {
        for (int i = 1; i < size; i++) {
            int index = indexes[i];
            int at = i;
            for (; at > 0 && uses[indexes[at - 1]] > uses[index]; at--) {
                indexes[at] = indexes[at - 1];
            }
            indexes[at] = index;
        }
        return indexes;
    }

    /** A radix sort, because a comparison sort would cost more than all the rest of an eviction. */
    private int[] sortByDigits(int[] indexes, long[] uses, long least) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros((limit - least) | 1);
        int widest = Math.min(DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size));
        int passes = (bits + widest - 1) / widest;
        int width = (bits + passes - 1) / passes;
        int mask = (1 << width) - 1;
        int[] from = indexes;
        int[] to = new int[size];
        for (int shift = 0; shift < bits; shift += width) {
            int[] starts = new int[mask + 2];
            for (int i = 0; i < size; i++) {
                starts[((int) ((uses[from[i]] - least) >>> shift) & mask) + 1]++;
            }
            for (int digit = 0; digit < mask; digit++) {
                starts[digit + 1] += starts[digit];
            }
            for (int i = 0; i < size; i++) {
                to[starts[(int) ((uses[from[i]] - least) >>> shift) & mask]++] = from[i];
            }
            int[] sorted = to;
            to = from;
            from = sorted;
        }
        return from;
    }

    /** The least recently used node, left in place; null when none is left. */
    @Nullable
    Node peek() {
        for (; head < size; head++) {
            Node node = nodes.get(order[head]);
            if (node.usage <= limit) {
                return node;
            }
        }
        return null;
    }

    /** Lets go of the node, whose key may be large. */
    void advance() {
        ((List<?>) nodes).set(order[head++], null);
    }

    /** Now and then touches the next nodes' buckets all at once, so that the processor fetches them side by side. */
    void prefetch(Table table) {
        if (head >= fetched) {
            fetched = Math.min(size, head + PREFETCHED);
            int sum = 0;
            for (int i = head; i < fetched; i++) {
                Node node = nodes.get(order[i]);
                sum += (int) node.heldStamp() + table.prefetch(node.hash);
            }
            sink = sum;
        }
    }

    int left() {
        return size - head;
    }
}
