package dev.larder.internal.engine.eviction;

import dev.larder.internal.engine.table.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nodes in the order of their last use. One that is used again passes the limit, and is skipped. */
final class SortedChunk {
    private static final int DIGIT_BITS = 11;
    private static final int FEW = 24;

    final long limit;
    private final List<Node> nodes;
    private final int[] order;
    private final int size;
    private int head;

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

    /**
     * Moves the next nodes to the array, and tells how many. It lets go of them, since their keys may be large.
     */
    int take(@Nullable Node[] into) {
        int count = Math.min(into.length, left());
        for (int i = 0; i < count; i++) {
            int index = order[head++];
            into[i] = nodes.get(index);
            ((List<?>) nodes).set(index, null);
        }
        return count;
    }

    int left() {
        return size - head;
    }
}
