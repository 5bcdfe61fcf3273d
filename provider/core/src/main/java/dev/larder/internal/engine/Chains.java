package dev.larder.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An array of chained nodes. Only {@link #find} may be called without the lock of the buckets' segment. */
final class Chains {
    private static final VarHandle BUCKET = MethodHandles.arrayElementVarHandle(Node[].class);

    private Chains() {}

    static int bucketOf(int hash, int length) {
        return (hash >>> (Integer.numberOfLeadingZeros(length) + 1)) ^ (hash & (Table.BLOCK - 1));
    }

    /** Its reads are ordered, so the caller can tell afterwards whether the chain was being moved. */
    static @Nullable Node find(@Nullable Node[] chains, Object key, int hash) {
        Node node = (Node) BUCKET.getAcquire(chains, bucketOf(hash, chains.length));
        while (node != null && !node.hasKey(key, hash)) {
            node = node.acquireNext();
        }
        return node;
    }

    static void push(@Nullable Node[] chains, Node node) {
        int bucket = bucketOf(node.hash, chains.length);
        node.next = chains[bucket];
        BUCKET.setVolatile(chains, bucket, node);
    }

    static @Nullable Node before(Node node, @Nullable Node head) {
        Node before = null;
        for (Node at = head; !node.equals(at); at = before.next) {
            before = Objects.requireNonNull(at);
        }
        return before;
    }

    static void link(@Nullable Node[] chains, int bucket, @Nullable Node before, @Nullable Node node) {
        if (before == null) {
            chains[bucket] = node;
        } else {
            before.next = node;
        }
    }

    /**
     * Adds the heads of some chains, then their successors, and so on. No branch depends on a node, so the processor
     * fetches many side by side.
     */
    static void collect(@Nullable Node[] chains, int first, int buckets, List<Node> found) {
        int from = found.size();
        for (int start = first; start < first + buckets; start += Long.SIZE) {
            long present = 0;
            for (int i = Math.min(Long.SIZE, first + buckets - start) - 1; i >= 0; i--) {
                present = present << 1 | (chains[start + i] == null ? 0 : 1);
            }
            for (; present != 0; present &= present - 1) {
                found.add(chains[start + Long.numberOfTrailingZeros(present)]);
            }
        }
        for (int count; (count = Math.min(Long.SIZE, found.size() - from)) > 0; from += count) {
            long present = 0;
            for (int i = count - 1; i >= 0; i--) {
                present = present << 1 | (found.get(from + i).next == null ? 0 : 1);
            }
            for (; present != 0; present &= present - 1) {
                found.add(found.get(from + Long.numberOfTrailingZeros(present)).next);
            }
        }
    }
}
