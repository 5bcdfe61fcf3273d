package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.SpinLock;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** One range of hashes, with its lock. Fields change only under that lock, and methods need it unless they say not. */
public final class Segment extends SpinLock {
    /** Stands in for the array while the nodes are on their way to another. */
    static final @Nullable Node[] MOVING = new Node[Table.BLOCK];

    /** The table has two to the power of this many segments. */
    private final byte bits;

    private final short index;

    /** Set when other segments have taken over the range. */
    boolean replaced;

    /** Whether a key of this range may be in the table's overflow map. */
    boolean crowded;

    int count;

    /** The array that all segments share, or during a resize one of the two. */
    volatile @Nullable Node[] chains;

    /** The highest stamp of any load, or of any node that has left, so that no stamp of a key comes again. */
    public long lastStamp;

    /** A time no later than any at which one of the nodes is due. */
    public volatile long due = Node.NO_DEADLINE;

    /** The same for each of some equal parts of the range, or null. */
    public volatile @Nullable AtomicLongArray partsDue;

    Segment(int bits, int index, @Nullable Node[] chains) {
        this.bits = (byte) bits;
        this.index = (short) index;
        this.chains = chains;
    }

    static Segment of(Segment[] segments, int hash) {
        return segments[(int) ((Integer.toUnsignedLong(hash) * segments.length) >>> Integer.SIZE)];
    }

    /** Which of so many equal parts of the range a hash is in. Needs no lock. */
    public int partOf(int hash, int parts) {
        return (int) ((Integer.toUnsignedLong(hash << bits) * parts) >>> Integer.SIZE);
    }

    /** The position at which one of so many equal parts of the range begins. Needs no lock. */
    public long positionOf(int part, int parts) {
        return ((long) index * parts + part) * ((Table.END >>> bits) / parts);
    }

    /** The position after the range. Needs no lock. */
    public long end() {
        return (index + 1L) << (Integer.SIZE - bits);
    }

    public int blocks() {
        return share(chains.length) / Table.BLOCK;
    }

    /** This segment's part of an amount that the table has. Needs no lock. */
    int share(int whole) {
        return whole >>> bits;
    }

    /** Puts a copy in a node's place, or for null removes it. False if the node is not here. */
    boolean replace(Node node, @Nullable Node copy) {
        boolean found = Chains.replace(chains, node, copy);
        if (found && copy == null) {
            count--;
        }
        return found;
    }

    /** Adds the nodes of up to so many blocks from a position on, and returns the position to go on from. */
    public long scan(long position, int mostBlocks, List<Node> found) {
        int blocks = blocks();
        int first = partOf((int) position, blocks);
        int end = first + Math.min(mostBlocks, blocks - first);
        int start = found.size();
        Chains.collect(chains, (index * blocks + first) * Table.BLOCK, (end - first) * Table.BLOCK, found);
        if (positionOf(first, blocks) < position) {
            // The table shrank, and the block now begins with nodes that the scan has seen.
            found.subList(start, found.size()).removeIf(node -> Integer.toUnsignedLong(node.hash) < position);
        }
        return positionOf(end, blocks);
    }

    /**
     * Moves the nodes to another array, keeping the order of each chain. It allocates nothing, and so cannot fail.
     *
     * @param successors the segments that are to count the nodes, or null if this one stays
     */
    void moveTo(@Nullable Node[] fresh, Segment @Nullable [] successors) {
        @Nullable Node[] old = chains;
        int first = index * share(old.length);
        int end = first + share(old.length);
        chains = MOVING;
        // A reader that finds a chain rewired must then find the mark above.
        VarHandle.releaseFence();
        for (int from = first, left = count; from < end && left > 0; from++) {
            for (Node node = old[from], next; node != null; node = next, left--) {
                next = node.next;
                node.next = null;
                append(fresh, node);
                if (successors != null) {
                    of(successors, node.hash).count++;
                }
            }
            old[from] = null;
        }
        if (successors == null) {
            chains = fresh;
        }
    }

    private static void append(@Nullable Node[] to, Node node) {
        int bucket = Chains.bucketOf(node.hash, to.length);
        Node last = to[bucket];
        if (last == null) {
            to[bucket] = node;
            return;
        }
        while (last.next != null) {
            last = last.next;
        }
        last.next = node;
    }
}
