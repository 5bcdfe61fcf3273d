package dev.larder.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The hash table: one array of chained nodes, divided into segments that each have a lock.
 *
 * <p>A hash's high bits pick the segment and a block of 16 buckets, and its low four bits move it within the block. So
 * hash order is table order at any size, and a scan can go on from a hash whatever was resized meanwhile. A resize moves
 * one segment at a time to a new array, so no step takes long. Lookups take no lock; one that misses while its segment
 * moves looks again under the lock.
 */
final class Table {
    /** The position at which a scan has seen everything. */
    static final long END = 1L << Integer.SIZE;

    static final int BLOCK = 16;

    /** The multiplier that spreads regular sequences most evenly. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private static final int LONGEST_CHAIN = 12;

    private static final VarHandle HOMES = MethodHandles.arrayElementVarHandle(Node[][].class);
    private static final @Nullable Node[] MOVING = new Node[BLOCK];

    /** Where lookups try first: the array of every segment that has not been moved on. */
    private @Nullable Node[] main;

    /** The array that each segment is in. Apart from the segments, so that readers share no cache line with a lock. */
    private final @Nullable Node[][] homes;

    private final Segment[] segments;
    private final int segmentBits;
    private final boolean weighed;

    /** Whether new nodes have room for a deadline. One that is made without by a race is replaced when it needs it. */
    private boolean timed;

    /** Set before the first node is linked under a made-up hash. */
    private boolean overflowed;

    final Resizer resizer;

    Table(long maxEntries, boolean timed, boolean weighed) {
        this.timed = timed;
        this.weighed = weighed;
        segmentBits = maxEntries < 256 ? 1 : maxEntries < 1 << 18 ? 4 : 7;
        segments = new Segment[1 << segmentBits];
        main = new Node[BLOCK << segmentBits];
        homes = new Node[segments.length][];
        for (int i = 0; i < segments.length; i++) {
            segments[i] = new Segment();
            homes[i] = main;
        }
        resizer = new Resizer(this);
    }

    /** Numbers in sequence stay together in runs of 16, to share cache lines. Other keys collide less without that. */
    static int hash(Object key) {
        int code = key.hashCode();
        if (key instanceof Long || key instanceof Integer) {
            return ((code & -BLOCK) * (GOLDEN_RATIO >>> 4)) | (code & (BLOCK - 1));
        }
        return (code * GOLDEN_RATIO) & -BLOCK;
    }

    /** If not, a node that was found before this call has no deadline. It is cheaper than asking the node. */
    boolean hasTimedNodes() {
        return timed;
    }

    int segmentCount() {
        return segments.length;
    }

    Segment segment(int index) {
        return segments[index];
    }

    Segment segmentOf(int hash) {
        return segments[segmentIndex(hash)];
    }

    int blockOf(int hash, int blocks) {
        return (int) ((Integer.toUnsignedLong(hash << segmentBits) * blocks) >>> Integer.SIZE);
    }

    /** The position at which a block begins. */
    long positionOf(int segmentIndex, int block, int blocks) {
        return ((long) segmentIndex * blocks + block) * ((END >>> segmentBits) / blocks);
    }

    /** The blocks in the hash's segment, for a holder of its lock. */
    int blockCount(int hash) {
        return blocksIn(homes[segmentIndex(hash)]);
    }

    private int blocksIn(@Nullable Node[] chains) {
        return (chains.length / BLOCK) >>> segmentBits;
    }

    int segmentIndex(int hash) {
        return hash >>> -segmentBits;
    }

    @Nullable
    Node find(Object key, int hash) {
        @Nullable Node[] seen = main;
        Node node = Chains.find(seen, key, hash);
        return node != null ? node : confirmMiss(seen, key, hash);
    }

    /** Reads the hash's bucket, only to bring it into the processor's cache. */
    int touch(int hash) {
        @Nullable Node[] chains = main;
        return chains[Chains.bucketOf(hash, chains.length)] == null ? 0 : 1;
    }

    private @Nullable Node confirmMiss(@Nullable Node[] seen, Object key, int hash) {
        return seen == homes[segmentIndex(hash)] && !overflowed ? null : findElsewhere(key, hash);
    }

    private @Nullable Node findElsewhere(Object key, int hash) {
        int index = segmentIndex(hash);
        Segment segment = segments[index];
        @Nullable Node[] home = (Node[]) HOMES.getAcquire(homes, index);
        Node node = Chains.find(home, key, hash);
        if (node != null || (home == homes[index] && home != MOVING)) {
            return node != null ? node : findInOverflow(segment, key);
        }
        segment.lock();
        try {
            return findLocked(segment, key, hash);
        } finally {
            segment.unlock();
        }
    }

    private @Nullable Node findLocked(Segment segment, Object key, int hash) {
        Node node = Chains.find(homes[segmentIndex(hash)], key, hash);
        return node != null ? node : findInOverflow(segment, key);
    }

    private static @Nullable Node findInOverflow(Segment segment, Object key) {
        Map<Object, Node> overflow = segment.overflow;
        return overflow == null ? null : overflow.get(key);
    }

    /** Adds a node without a value and gives it to the holder; null if the key has a node already. */
    @Nullable
    Node add(Object key, int hash, int holder) {
        int index = segmentIndex(hash);
        Segment segment = segments[index];
        if (Resizer.isFull(segment.count, homes[index].length, segmentBits) || resizer.isBusy()) {
            resizer.step();
        }
        segment.lock();
        try {
            @Nullable Node[] chains = homes[index];
            int length = 0;
            for (Node node = chains[Chains.bucketOf(hash, chains.length)]; node != null; node = node.next, length++) {
                if (node.hasKey(key, hash)) {
                    return null;
                }
            }
            if (findInOverflow(segment, key) != null) {
                return null;
            }
            boolean crowded = length >= LONGEST_CHAIN;
            int place = crowded ? madeUpHash(index) : hash;
            Node node = Node.create(place, key, holder, segment.lastStamp, timed, weighed);
            if (crowded) {
                overflowOf(segment).put(key, node);
            }
            segment.count++;
            Chains.push(chains, node);
            return node;
        } finally {
            segment.unlock();
        }
    }

    private int madeUpHash(int index) {
        return (index << -segmentBits) | (ThreadLocalRandom.current().nextInt() >>> segmentBits);
    }

    /** The JDK's map keeps colliding keys in a tree, if they are comparable. */
    private Map<Object, Node> overflowOf(Segment segment) {
        Map<Object, Node> overflow = segment.overflow;
        if (overflow == null) {
            overflow = new ConcurrentHashMap<>();
            segment.overflow = overflow;
            overflowed = true;
        }
        return overflow;
    }

    /** Takes a held node without a value out of the table, and releases it for good. */
    void remove(Node node) {
        int index = segmentIndex(node.hash);
        Segment segment = segments[index];
        boolean resize;
        segment.lock();
        try {
            @Nullable Node[] chains = homes[index];
            int bucket = Chains.bucketOf(node.hash, chains.length);
            unlink(segment, chains, bucket, Chains.before(node, chains[bucket]), node);
            resize = Resizer.isSparse(segment.count, chains.length, segmentBits) || resizer.isBusy();
        } finally {
            segment.unlock();
            node.retire();
        }
        if (resize) {
            resizer.step();
        }
    }

    /**
     * Puts a timed copy in the place of a held node, and releases that for good. It keeps its value, which readers that
     * have found it may still return.
     */
    void replace(Node node, Node copy) {
        timed = true;
        int index = segmentIndex(node.hash);
        Segment segment = segments[index];
        segment.lock();
        try {
            Map<Object, Node> overflow = segment.overflow;
            if (overflow != null) {
                overflow.replace(node.key, node, copy);
            }
            @Nullable Node[] chains = homes[index];
            int bucket = Chains.bucketOf(node.hash, chains.length);
            Node before = Chains.before(node, chains[bucket]);
            copy.next = node.next;
            VarHandle.releaseFence();
            Chains.link(chains, bucket, before, copy);
        } finally {
            segment.unlock();
        }
        node.retire();
    }

    private static void unlink(Segment segment, @Nullable Node[] chains, int bucket, @Nullable Node before, Node node) {
        segment.lastStamp = Math.max(segment.lastStamp, node.heldStamp());
        Chains.link(chains, bucket, before, node.next);
        segment.count--;
        Map<Object, Node> overflow = segment.overflow;
        if (overflow != null && overflow.remove(node.key, node) && overflow.isEmpty()) {
            segment.overflow = null;
        }
    }

    /** Removes those of a segment's nodes that the test has retired, under one hold of the lock. */
    void removeIf(int index, Predicate<Node> retired) {
        Segment segment = segments[index];
        segment.lock();
        try {
            @Nullable Node[] chains = homes[index];
            int share = chains.length >>> segmentBits;
            for (int bucket = index * share; bucket < (index + 1) * share && segment.count > 0; bucket++) {
                Node before = null;
                for (Node node = chains[bucket]; node != null; node = node.next) {
                    if (retired.test(node)) {
                        unlink(segment, chains, bucket, before, node);
                    } else {
                        before = node;
                    }
                }
            }
        } finally {
            segment.unlock();
        }
    }

    /** For the {@link Resizer}, which calls it for each segment and then {@link #movedTo}. */
    void move(int index, @Nullable Node[] fresh) {
        Segment segment = segments[index];
        segment.lock();
        try {
            @Nullable Node[] old = homes[index];
            DeadlineIndex.resize(segment, blocksIn(fresh));
            HOMES.setVolatile(homes, index, MOVING);
            VarHandle.releaseFence();
            int share = old.length >>> segmentBits;
            for (int from = index * share; from < (index + 1) * share && segment.count > 0; from++) {
                for (Node node = old[from], next; node != null; node = next) {
                    next = node.next;
                    int bucket = Chains.bucketOf(node.hash, fresh.length);
                    node.next = fresh[bucket];
                    fresh[bucket] = node;
                }
                old[from] = null;
            }
            HOMES.setVolatile(homes, index, fresh);
        } finally {
            segment.unlock();
        }
    }

    void movedTo(@Nullable Node[] fresh) {
        main = fresh;
    }

    int length() {
        return main.length;
    }

    /** Adds the nodes of up to so many blocks from a position on, and returns the position to go on from. */
    long scan(long position, int mostBlocks, List<Node> found) {
        Segment segment = segmentOf((int) position);
        segment.lock();
        try {
            return scanLocked(position, mostBlocks, found);
        } finally {
            segment.unlock();
        }
    }

    /** As {@link #scan}, for a holder of the segment's lock. */
    long scanLocked(long position, int mostBlocks, List<Node> found) {
        int index = segmentIndex((int) position);
        @Nullable Node[] chains = homes[index];
        int blocks = blocksIn(chains);
        int first = blockOf((int) position, blocks);
        int end = first + Math.min(mostBlocks, blocks - first);
        int start = found.size();
        Chains.collect(chains, (index * blocks + first) * BLOCK, (end - first) * BLOCK, found);
        if (positionOf(index, first, blocks) < position) {
            // The segment shrank, and the block now begins with nodes that the scan has seen.
            found.subList(start, found.size()).removeIf(node -> Integer.toUnsignedLong(node.hash) < position);
        }
        return positionOf(index, end, blocks);
    }
}
