package dev.larder.internal.engine.table;

import dev.larder.internal.support.StackHeadroom;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The hash table: one array of chained nodes, divided into segments that each have a lock.
 *
 * <p>A hash's high bits pick the segment and a block of 16 buckets, and its low four bits move it within the block. So
 * hash order is table order at any size, and a scan can go on from a hash, its <i>position</i>, whatever was resized
 * meanwhile. Lookups take no lock; one that misses while its segment moves looks again under the lock.
 *
 * <p>{@link #detachAll} empties the table at once, by setting its segments aside. Their nodes still lock their keys: no
 * key gets a new node until its detached one has been removed.
 */
public class Table {
    /** The position at which a scan has seen everything. */
    public static final long END = 1L << Integer.SIZE;

    public static final int BLOCK = 16;

    /** The multiplier that spreads regular sequences most evenly. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private static final int LONGEST_CHAIN = 12;

    /** Where lookups try first. */
    private volatile @Nullable Node[] main = new Node[BLOCK];

    /** The main array while every node is in it under its key's hash, so that a miss there is final. Else null. */
    private volatile @Nullable Node @Nullable [] complete = main;

    private volatile Segment[] segments = {new Segment(0, 0, main)};
    private volatile @Nullable Detached detached;

    /**
     * The nodes that found their chain too long, by key. They are also linked, under a made-up hash. The JDK's map keeps
     * colliding keys in a tree, if they are comparable.
     */
    private volatile @Nullable Map<Object, Node> overflow;

    /** Whether new nodes have room for a deadline. One that is made without by a race is replaced when it needs it. */
    private boolean timed;

    /** The same for a weight. */
    private boolean weighed;

    private final boolean keepsRuns;
    private final Resizer resizer = new Resizer(this);

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Detached(Segment[] segments, @Nullable Map<Object, Node> overflow) {}

    /**
     * Makes an empty table.
     *
     * @param keepsRuns whether numbers in sequence stay together in runs of 16, to share cache lines. A scan then meets
     *     related keys together.
     */
    public Table(boolean timed, boolean weighed, boolean keepsRuns) {
        this.timed = timed;
        this.weighed = weighed;
        this.keepsRuns = keepsRuns;
    }

    public int hash(Object key) {
        int code = key.hashCode();
        if ((key instanceof Long || key instanceof Integer) && keepsRuns) {
            return ((code & -BLOCK) * (GOLDEN_RATIO >>> 4)) | (code & (BLOCK - 1));
        }
        return (code * GOLDEN_RATIO) & -BLOCK;
    }

    /** A scan that begins after this call finds every node that has no room for a weight. */
    public void startWeighing() {
        weighed = true;
    }

    /** If not, a node that was found before this call has no deadline. It is cheaper than asking the node. */
    public boolean hasTimedNodes() {
        return timed;
    }

    public @Nullable Node find(Object key) {
        return find(key, hash(key));
    }

    public @Nullable Node find(Object key, int hash) {
        @Nullable Node[] seen = main;
        Node node = Chains.find(seen, key, hash);
        return node != null || seen == complete ? node : findInSegment(key, hash);
    }

    private @Nullable Node findInSegment(Object key, int hash) {
        Segment segment = segmentOf(hash);
        @Nullable Node[] seen = segment.chains;
        Node node = find(seen, overflowOf(segment), key, hash);
        if (node != null || (seen == segment.chains && seen != Segment.MOVING)) {
            return node;
        }
        StackHeadroom.ensure();
        segment = lock(hash);
        try {
            return find(segment.chains, overflowOf(segment), key, hash);
        } finally {
            segment.unlock();
        }
    }

    private static @Nullable Node find(@Nullable Node[] chains, @Nullable Map<Object, Node> map, Object key, int hash) {
        Node node = Chains.find(chains, key, hash);
        return node != null ? node : findInOverflow(map, key);
    }

    private @Nullable Map<Object, Node> overflowOf(Segment segment) {
        return segment.crowded ? overflow : null;
    }

    private static @Nullable Node findInOverflow(@Nullable Map<Object, Node> map, Object key) {
        Node node = map == null ? null : map.get(key);
        // A node stays in the map if its key threw while it was being removed.
        return node == null || node.isGone() ? null : node;
    }

    /** The node that locks the key, which may be a detached one. */
    public @Nullable Node findLock(Object key, int hash) {
        Node node = find(key, hash);
        return node != null ? node : findDetached(key, hash);
    }

    public @Nullable Node findDetached(Object key, int hash) {
        Detached old = detached;
        return old == null ? null : find(Segment.of(old.segments, hash).chains, old.overflow, key, hash);
    }

    /** The first node with this hash. It takes no lock, and may miss one that a resize is moving. */
    public @Nullable Node findByHash(int hash) {
        Node node = Chains.head(main, hash);
        while (node != null && node.hash != hash) {
            node = node.next;
        }
        return node;
    }

    /** Reads the heads of the first so many hashes' chains, only to bring them into the processor's cache. */
    public int prefetch(int[] hashes, int count) {
        @Nullable Node[] chains = main;
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += touchHead(chains, hashes[i]);
        }
        return sum;
    }

    /** The same for the first so many nodes, and for the nodes themselves. */
    public int prefetch(@Nullable Node[] nodes, int count) {
        @Nullable Node[] chains = main;
        int sum = 0;
        for (int i = 0; i < count; i++) {
            Node node = Objects.requireNonNull(nodes[i]);
            sum += node.hash + (int) node.heldStamp();
        }
        for (int i = 0; i < count; i++) {
            sum += touchHead(chains, Objects.requireNonNull(nodes[i]).hash);
        }
        return sum;
    }

    private static int touchHead(@Nullable Node[] chains, int hash) {
        Node head = chains[Chains.bucketOf(hash, chains.length)];
        return head == null ? 0 : head.hash;
    }

    /** The segments as they are now. Do not change the array. */
    public Segment[] segments() {
        return segments;
    }

    public Segment segmentOf(int hash) {
        return Segment.of(segments, hash);
    }

    /** Locks the hash's segment, which the caller has to unlock. */
    public Segment lock(int hash) {
        while (true) {
            Segment segment = segmentOf(hash);
            segment.lock();
            if (!segment.replaced) {
                return segment;
            }
            segment.unlock();
        }
    }

    /**
     * Adds a node without a value and gives it to the holder; null if the key has a node, detached or not. It goes to the
     * end of its chain, so that the oldest nodes, which are the hot ones and the next victims, are reached first.
     */
    public @Nullable Node add(Object key, int hash, int holder) {
        if (resizer.isBusy() || Resizer.isFull(segmentOf(hash))) {
            resizer.step();
        }
        Segment segment = lock(hash);
        try {
            @Nullable Node[] chains = segment.chains;
            int bucket = Chains.bucketOf(hash, chains.length);
            int length = 0;
            Node last = null;
            for (Node node = chains[bucket]; node != null; node = node.next, length++) {
                if (node.hasKey(key, hash)) {
                    return null;
                }
                last = node;
            }
            if (findInOverflow(overflowOf(segment), key) != null || findDetached(key, hash) != null) {
                return null;
            }
            if (length >= LONGEST_CHAIN) {
                return addToOverflow(segment, key, hash, holder);
            }
            Node node = Node.create(hash, key, holder, segment.lastStamp, timed, weighed);
            segment.count++;
            Chains.publish(chains, bucket, last, node);
            return node;
        } finally {
            segment.unlock();
        }
    }

    private Node addToOverflow(Segment segment, Object key, int hash, int holder) {
        // Within the key's own segment at any size, since the two hashes share a lock and a last stamp.
        int own = Resizer.SEGMENT_MASK;
        int madeUpHash = (hash & own) | (ThreadLocalRandom.current().nextInt() & ~own);
        Node node = Node.create(madeUpHash, key, holder, segment.lastStamp, timed, weighed);
        segment.crowded = true;
        try {
            openOverflow().put(key, node);
        } catch (RuntimeException | Error failure) {
            // The map may have taken the node before it failed to grow.
            node.retire();
            throw failure;
        }
        @Nullable Node[] chains = segment.chains;
        node.next = Chains.head(chains, madeUpHash);
        segment.count++;
        Chains.publish(chains, Chains.bucketOf(madeUpHash, chains.length), null, node);
        return node;
    }

    private synchronized Map<Object, Node> openOverflow() {
        Map<Object, Node> map = overflow;
        if (map == null) {
            map = new ConcurrentHashMap<>();
            overflow = map;
            complete = null;
        }
        return map;
    }

    /** Takes a held node out of the table, and releases it for good, whatever this throws. */
    public void remove(Node node) {
        boolean resize;
        Segment segment = lock(node.hash);
        try {
            segment.lastStamp = Math.max(segment.lastStamp, node.heldStamp());
            Map<Object, Node> map = segment.replace(node, null) ? overflowOf(segment) : replaceDetached(node, null);
            if (map != null) {
                map.remove(node.key, node);
            }
            resize = Resizer.isSparse(segment) || resizer.isBusy();
        } finally {
            segment.unlock();
            node.retire();
        }
        if (resize) {
            resizer.step();
        }
    }

    /**
     * Puts a copy in the place of a held node, and releases that for good. It keeps its value, which readers that
     * have found it may still return.
     */
    public void replace(Node node, Node copy) {
        if (copy.hasRoomForDeadline()) {
            timed = true;
        }
        Segment segment = lock(node.hash);
        try {
            Detached old = detached;
            // The maps come first, because the key may throw.
            replaceInOverflow(overflow, node, copy);
            replaceInOverflow(old == null ? null : old.overflow, node, copy);
            if (!segment.replace(node, copy)) {
                replaceDetached(node, copy);
            }
        } finally {
            segment.unlock();
        }
        node.retire();
    }

    private static void replaceInOverflow(@Nullable Map<Object, Node> map, Node node, Node copy) {
        if (map != null) {
            map.replace(node.key, node, copy);
        }
    }

    /** Returns the overflow map that the node may be in. */
    private @Nullable Map<Object, Node> replaceDetached(Node node, @Nullable Node copy) {
        Detached old = Objects.requireNonNull(detached);
        Segment segment = Segment.of(old.segments, node.hash);
        segment.lock();
        try {
            segment.replace(node, copy);
            return old.overflow;
        } finally {
            segment.unlock();
        }
    }

    /** Adds the nodes of up to so many blocks from a position on, and returns the position to go on from. */
    public long scan(long position, int mostBlocks, List<Node> found) {
        StackHeadroom.ensure();
        Segment segment = lock((int) position);
        try {
            return segment.scan(position, mostBlocks, found);
        } finally {
            segment.unlock();
        }
    }

    /** As {@link #scan}, for the detached nodes. */
    public long scanDetached(long position, int mostBlocks, List<Node> found) {
        Detached old = detached;
        if (old == null) {
            return END;
        }
        Segment segment = Segment.of(old.segments, (int) position);
        segment.lock();
        try {
            return segment.count == 0 ? segment.end() : segment.scan(position, mostBlocks, found);
        } finally {
            segment.unlock();
        }
    }

    /** Hides every node from lookups and scans, in constant time. No node may be detached already. */
    public void detachAll() {
        resizer.runAlone(() -> replaceSegments(BLOCK, 1, false));
    }

    /** For a caller that has seen every detached node removed. */
    public void forgetDetached() {
        detached = null;
    }

    /** Takes a resize further in the background, if one is due that writers will not finish soon. */
    public void tick() {
        resizer.tick();
    }

    public int blocks() {
        return main.length / BLOCK;
    }

    int length() {
        return main.length;
    }

    // The methods from here on are for a holder of the resizer's lock.

    /** Changes the array and the segments in one step, and either moves the nodes there or detaches them. */
    void replaceSegments(int length, int count, boolean keepNodes) {
        @Nullable Node[] fresh = new Node[length];
        Segment[] successors = new Segment[count];
        for (int index = 0; index < count; index++) {
            successors[index] = new Segment(Integer.numberOfTrailingZeros(count), index, fresh);
        }
        Segment[] old = segments;
        long lastStamp = 0;
        long due = Node.NO_DEADLINE;
        for (Segment segment : old) {
            segment.lock();
            lastStamp = Math.max(lastStamp, segment.lastStamp);
            due = Math.min(due, segment.due);
        }
        try {
            if (!keepNodes) {
                detached = new Detached(old, overflow);
            }
            for (Segment successor : successors) {
                successor.crowded = keepNodes && overflow != null;
                successor.lastStamp = lastStamp;
                successor.due = keepNodes ? due : Node.NO_DEADLINE;
            }
            complete = null;
            for (Segment segment : old) {
                segment.replaced = true;
                if (keepNodes) {
                    segment.moveTo(fresh, successors);
                }
            }
            // Lookups leave the old array before any writer can add to the new one.
            main = fresh;
            if (!keepNodes) {
                overflow = null;
            }
            segments = successors;
            movedTo(fresh);
        } finally {
            for (Segment segment : old) {
                segment.unlock();
            }
        }
    }

    /** Moves one segment to another array. */
    void move(Segment segment, @Nullable Node[] fresh) {
        complete = null;
        segment.lock();
        try {
            segment.moveTo(fresh, null);
        } finally {
            segment.unlock();
        }
    }

    synchronized void movedTo(@Nullable Node[] fresh) {
        main = fresh;
        complete = overflow == null ? fresh : null;
    }
}
