package dev.larder.internal.footprint;

import dev.larder.internal.support.Reflection;
import java.math.BigInteger;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.RandomAccess;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What JDK objects hold beyond the reach of {@link ClosedFields}, where methods that take no lock tell. */
final class JdkContents {
    /** Containers whose iterators take no lock, and call no other collection, comparator or element. */
    static final Set<Class<?>> SELF_CONTAINED = Set.of(
            ArrayList.class,
            LinkedList.class,
            ArrayDeque.class,
            PriorityQueue.class,
            HashSet.class,
            LinkedHashSet.class,
            HashMap.class,
            LinkedHashMap.class,
            TreeMap.class,
            EnumMap.class,
            IdentityHashMap.class,
            CopyOnWriteArrayList.class,
            ConcurrentLinkedQueue.class,
            ConcurrentLinkedDeque.class,
            ConcurrentHashMap.class,
            ConcurrentSkipListMap.class);

    private static final Set<Class<?>> MEASURED = Set.of(
            Optional.class,
            CompletableFuture.class,
            Map.entry(0, 0).getClass(),
            BigInteger.class,
            StringBuilder.class,
            BitSet.class);

    /** A message and a stack trace of some fifty frames. */
    private static final int THROWABLE = 2048;

    private JdkContents() {}

    static boolean isMeasured(Class<?> type) {
        return MEASURED.contains(type)
                || Throwable.class.isAssignableFrom(type)
                || (Reflection.isJdk(type) && Buffer.class.isAssignableFrom(type));
    }

    /** The tables and nodes of a container, without what they refer to. */
    static long structure(Object container, long size) {
        int reference = HeapLayout.REFERENCE;
        if (container instanceof RandomAccess
                || container instanceof ArrayDeque
                || container instanceof PriorityQueue
                || container instanceof EnumMap) {
            // An array that grows is on average a quarter larger than its contents.
            return HeapLayout.array(size + size / 4, reference);
        }
        if (container instanceof LinkedList) {
            return size * HeapLayout.object(3L * reference);
        }
        // A set keeps a map; a node has three or five references, and the table up to 8/3 places for each.
        long table = HeapLayout.array(Math.max(16, 2 * size), reference);
        long innerMap = container instanceof HashSet ? HeapLayout.object(16 + 5L * reference) : 0;
        return innerMap + table + size * HeapLayout.object(4 + 5L * reference);
    }

    /** The bytes that the object holds beyond its own fields. Objects that it refers to are added to the walk. */
    @SuppressWarnings("ByteBufferBackingArray")
    static long measure(Object object, HeapWalk walk, float weight) {
        if (object instanceof Throwable) {
            return THROWABLE;
        } else if (object instanceof Optional<?> optional) {
            walk.add(optional.orElse(null), weight);
        } else if (object instanceof Map.Entry<?, ?> entry) {
            walk.add(entry.getKey(), weight);
            walk.add(entry.getValue(), weight);
        } else if (object instanceof CompletableFuture<?> future) {
            // Asking a failed future for its result would call its exception's toString.
            walk.add(future.isDone() && !future.isCompletedExceptionally() ? future.getNow(null) : null, weight);
        } else if (object instanceof ByteBuffer buffer && buffer.hasArray()) {
            // A slice holds the whole array.
            walk.add(buffer.array(), weight);
        } else if (object instanceof Buffer buffer) {
            // A direct buffer counts too, since the limit on direct memory is by default the size of the heap.
            return HeapLayout.array(buffer.capacity(), elementBytes(buffer));
        } else if (object instanceof BigInteger number) {
            return HeapLayout.bits(number.bitLength());
        } else if (object instanceof StringBuilder text) {
            return HeapLayout.array(text.capacity(), Character.BYTES);
        } else if (object instanceof BitSet bits) {
            return HeapLayout.bits(bits.size());
        }
        return 0;
    }

    private static int elementBytes(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return 1;
        }
        if (buffer instanceof CharBuffer || buffer instanceof ShortBuffer) {
            return 2;
        }
        return buffer instanceof IntBuffer || buffer instanceof FloatBuffer ? 4 : 8;
    }
}
