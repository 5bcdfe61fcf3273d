package dev.larder.internal.engine.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of chained nodes. Changing it takes the lock of the bucket's segment, and reading it does not. */
final class Chains {
    private static final VarHandle BUCKET = MethodHandles.arrayElementVarHandle(Node[].class);

    private Chains() {}

    static int bucketOf(int hash, int length) {
        return (hash >>> (Integer.numberOfLeadingZeros(length) + 1)) ^ (hash & (Table.BLOCK - 1));
    }

    static @Nullable Node head(@Nullable Node[] chains, int hash) {
        return (Node) BUCKET.getAcquire(chains, bucketOf(hash, chains.length));
    }

    /** Its reads are ordered, so the caller can tell afterwards whether the chain was being moved. */
    static @Nullable Node find(@Nullable Node[] chains, Object key, int hash) {
        Node node = head(chains, hash);
        while (node != null && !node.hasKey(key, hash)) {
            node = node.acquireNext();
        }
        return node;
    }

    /** Makes a node the successor of another, or the head of its chain, and publishes its fields. */
    static void publish(@Nullable Node[] chains, int bucket, @Nullable Node before, Node node) {
        if (before == null) {
            BUCKET.setVolatile(chains, bucket, node);
        } else {
            before.publishNext(node);
        }
    }

    /** Puts a copy in a node's place, or for null only unlinks it. False if the node is not in the array. */
    static boolean replace(@Nullable Node[] chains, Node node, @Nullable Node copy) {
        int bucket = bucketOf(node.hash, chains.length);
        Node before = null;
        for (Node at = chains[bucket]; !node.equals(at); at = at.next) {
            if (at == null) {
                return false;
            }
            before = at;
        }
        Node successor = node.next;
        if (copy != null) {
            copy.next = successor;
            successor = copy;
        }
        if (successor != null) {
            publish(chains, bucket, before, successor);
        } else if (before == null) {
            chains[bucket] = null;
        } else {
            before.next = null;
        }
        return true;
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
