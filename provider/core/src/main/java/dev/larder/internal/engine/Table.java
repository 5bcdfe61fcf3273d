package dev.larder.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The hash table: segments of chained nodes, each growing and shrinking on its own so that no resize takes long.
 *
 * <p>A hash's high bits pick the segment and then a block of 16 buckets, and its low four bits move it within
 * the block. So hash
 * order is table order at any size, and a scan can go on from a hash whatever was resized meanwhile. Lookups take no
 * lock; one that misses while its segment is resized looks again under the lock.
 */
final class Table {
    /** The position at which a scan has seen everything. */
    static final long END = 1L << Integer.SIZE;

    static final int BLOCK = 16;

    /** The multiplier that spreads regular sequences most evenly. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private static final int LONGEST_CHAIN = 12;

    /** Up to this many buckets the table is kept half empty for speed; beyond it, memory matters more. */
    private static final int SPARSE_BUCKETS = 1 << 19;

    private static final VarHandle BUCKETS = MethodHandles.arrayElementVarHandle(Node[][].class);
    private static final @Nullable Node[] EMPTY = new Node[BLOCK];
    private static final @Nullable Node[] RESIZING = new Node[BLOCK];

    /** Apart from the segments, so that readers share no cache line with their locks. */
    private final @Nullable Node[][] buckets;

    private final Segment[] segments;
    private final int segmentBits;
    private final boolean weighed;
    private volatile boolean overflowed;

    Table(long maxEntries, boolean weighed) {
        this.weighed = weighed;
        segmentBits = maxEntries < 256 ? 1 : maxEntries < 1 << 18 ? 4 : 7;
        segments = new Segment[1 << segmentBits];
        buckets = new Node[segments.length][];
        for (int i = 0; i < segments.length; i++) {
            segments[i] = new Segment();
            buckets[i] = EMPTY;
        }
    }

    /** Numbers in sequence stay together in runs of 16, to share cache lines. Other keys collide less without that. */
    static int hash(Object key) {
        int code = key.hashCode();
        if (key instanceof Long || key instanceof Integer) {
            return ((code & -BLOCK) * (GOLDEN_RATIO >>> 4)) | (code & (BLOCK - 1));
        }
        return (code * GOLDEN_RATIO) & -BLOCK;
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

    /** For a holder of the segment's lock. */
    int blockCount(int hash) {
        return buckets[segmentIndex(hash)].length / BLOCK;
    }

    int segmentIndex(int hash) {
        return hash >>> -segmentBits;
    }

    private int bucketOf(int hash, int length) {
        return ((hash << segmentBits) >>> (Integer.numberOfLeadingZeros(length) + 1)) ^ (hash & (BLOCK - 1));
    }

    @Nullable
    Node find(Object key, int hash) {
        @Nullable Node[] seen = buckets[segmentIndex(hash)];
        Node node = findInChain(seen, key, hash);
        return node != null ? node : confirmMiss(seen, key, hash);
    }

    /** Reads the hash's bucket, only to bring it into the processor's cache. */
    int touch(int hash) {
        @Nullable Node[] chains = buckets[segmentIndex(hash)];
        return chains[bucketOf(hash, chains.length)] == null ? 0 : 1;
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Node findInChain(@Nullable Node[] chains, Object key, int hash) {
        Node node = chains[bucketOf(hash, chains.length)];
        while (node != null && (node.hash != hash || (node.key != key && !key.equals(node.key)))) {
            node = node.next;
        }
        return node;
    }

    private @Nullable Node confirmMiss(@Nullable Node[] seen, Object key, int hash) {
        VarHandle.acquireFence();
        if (seen == buckets[segmentIndex(hash)] && seen != RESIZING) {
            return overflowed ? findInOverflow(segmentOf(hash), key) : null;
        }
        Segment segment = segmentOf(hash);
        segment.lock();
        try {
            return findLocked(segment, key, hash);
        } finally {
            segment.unlock();
        }
    }

    private @Nullable Node findLocked(Segment segment, Object key, int hash) {
        Node node = findInChain(buckets[segmentIndex(hash)], key, hash);
        return node != null ? node : findInOverflow(segment, key);
    }

    private static @Nullable Node findInOverflow(Segment segment, Object key) {
        Map<Object, Node> overflow = segment.overflow;
        return overflow == null ? null : overflow.get(key);
    }

    /** Adds a node without a value and gives it to the holder; null if the key has a node already. */
    @Nullable
    Node add(Object key, int hash, int holder) {
        Segment segment = segmentOf(hash);
        int index = segmentIndex(hash);
        segment.lock();
        try {
            if (findLocked(segment, key, hash) != null) {
                return null;
            }
            @Nullable Node[] chains = buckets[index];
            if (chains == EMPTY || segment.count >= mostNodes(chains.length)) {
                chains = resize(index, chains == EMPTY ? BLOCK : 2 * chains.length);
            }
            boolean crowded = isCrowded(chains[bucketOf(hash, chains.length)]);
            int place = crowded ? madeUpHash(index) : hash;
            Node node = weighed
                    ? new Node.Weighed(place, key, holder, segment.lastStamp)
                    : new Node(place, key, holder, segment.lastStamp);
            if (crowded) {
                overflowOf(segment).put(key, node);
            }
            int bucket = bucketOf(place, chains.length);
            node.next = chains[bucket];
            VarHandle.releaseFence();
            chains[bucket] = node;
            segment.count++;
            return node;
        } finally {
            segment.unlock();
        }
    }

    private int mostNodes(int length) {
        return length < SPARSE_BUCKETS >>> segmentBits ? length / 2 : length + length / 8;
    }

    private static boolean isCrowded(@Nullable Node head) {
        int length = 0;
        for (Node node = head; node != null; node = node.next) {
            length++;
        }
        return length >= LONGEST_CHAIN;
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
        Segment segment = segmentOf(node.hash);
        int index = segmentIndex(node.hash);
        segment.lock();
        try {
            @Nullable Node[] chains = buckets[index];
            int bucket = bucketOf(node.hash, chains.length);
            Node before = null;
            for (Node at = chains[bucket]; !node.equals(at); at = before.next) {
                before = Objects.requireNonNull(at);
            }
            unlink(segment, chains, bucket, before, node);
            shrinkIfSparse(index);
        } finally {
            segment.unlock();
            node.retire();
        }
    }

    private static void unlink(Segment segment, @Nullable Node[] chains, int bucket, @Nullable Node before, Node node) {
        // Raised first, so that whoever misses the node finds its stamp here.
        if (node.stamp > segment.lastStamp) {
            segment.lastStamp = node.stamp;
            VarHandle.releaseFence();
        }
        if (before == null) {
            chains[bucket] = node.next;
        } else {
            before.next = node.next;
        }
        segment.count--;
        Map<Object, Node> overflow = segment.overflow;
        if (overflow != null && overflow.remove(node.key, node) && overflow.isEmpty()) {
            segment.overflow = null;
        }
    }

    /** Removes a segment's nodes that the test has taken hold of and emptied, under one hold of the lock. */
    void removeIf(int index, Predicate<Node> emptied) {
        Segment segment = segments[index];
        segment.lock();
        try {
            @Nullable Node[] chains = buckets[index];
            for (int bucket = 0; bucket < chains.length && segment.count > 0; bucket++) {
                Node before = null;
                for (Node node = chains[bucket]; node != null; node = node.next) {
                    if (emptied.test(node)) {
                        unlink(segment, chains, bucket, before, node);
                        node.retire();
                    } else {
                        before = node;
                    }
                }
            }
            shrinkIfSparse(index);
        } finally {
            segment.unlock();
        }
    }

    private void shrinkIfSparse(int index) {
        int count = segments[index].count;
        if (buckets[index].length > 4 * BLOCK && count < buckets[index].length / 16) {
            resize(index, Math.max(BLOCK, 8 * Integer.highestOneBit(count)));
        }
    }

    private @Nullable Node[] resize(int index, int length) {
        @Nullable Node[] old = buckets[index];
        @Nullable Node[] chains = new Node[length];
        DeadlineIndex.resize(segments[index], length / BLOCK);
        BUCKETS.setVolatile(buckets, index, RESIZING);
        VarHandle.releaseFence();
        for (Node head : old) {
            for (Node node = head, next; node != null; node = next) {
                next = node.next;
                int bucket = bucketOf(node.hash, length);
                node.next = chains[bucket];
                chains[bucket] = node;
            }
        }
        BUCKETS.setVolatile(buckets, index, chains);
        return chains;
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
        @Nullable Node[] chains = buckets[index];
        int blocks = chains.length / BLOCK;
        int first = blockOf((int) position, blocks);
        int end = first + Math.min(mostBlocks, blocks - first);
        int start = found.size();
        // Heads first and then their successors, so that the processor can fetch many nodes at once.
        for (int bucket = first * BLOCK; bucket < end * BLOCK; bucket++) {
            Node head = chains[bucket];
            if (head != null) {
                found.add(head);
            }
        }
        for (int i = start; i < found.size(); i++) {
            Node next = found.get(i).next;
            if (next != null) {
                found.add(next);
            }
        }
        if (positionOf(index, first, blocks) < position) {
            // The segment shrank, and the block now begins with nodes that the scan has seen.
            found.subList(start, found.size()).removeIf(node -> Integer.toUnsignedLong(node.hash) < position);
        }
        return positionOf(index, end, blocks);
    }
}
