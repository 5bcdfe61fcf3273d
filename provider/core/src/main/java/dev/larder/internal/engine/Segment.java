package dev.larder.internal.engine;

import dev.larder.internal.concurrent.SpinLock;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** The lock and the bookkeeping of one range of hashes. Fields change only under the lock. */
final class Segment extends SpinLock {
    int count;

    /** The highest stamp of any load, or of any node that has left, so that no stamp of a key comes again. */
    long lastStamp;

    /** The nodes that found their chain too long, by key. They are also linked, under a made-up hash. */
    volatile @Nullable Map<Object, Node> overflow;

    /** For each block, a time no later than any at which one of its nodes is due; null until a node is. */
    volatile @Nullable AtomicLongArray blockDue;

    /** A time no later than any in {@link #blockDue}. */
    volatile long due = Node.NO_DEADLINE;
}
