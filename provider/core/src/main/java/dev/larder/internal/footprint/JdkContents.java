package dev.larder.internal.footprint;

import dev.larder.internal.support.Reflection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.math.BigInteger;
import java.net.URI;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Calendar;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.RandomAccess;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;

/** What JDK objects hold behind their closed fields, as far as their public methods tell. */
final class JdkContents {
    /** A guess at what an object holds, where no method tells. */
    private static final int UNKNOWN = 64;

    /** A message and a stack trace of some fifty frames. */
    private static final int THROWABLE = 2048;

    /** The arrays of fields, and the time zone. */
    private static final int CALENDAR = 512;

    private JdkContents() {}

    /** Whether {@link #measure} calls nothing on this class that a subclass can override. */
    static boolean isSafeInSubclass(Class<?> base) {
        return base == Proxy.class
                || base == AtomicReference.class
                || base == AtomicReferenceArray.class
                || Throwable.class.isAssignableFrom(base);
    }

    /** Whether an instance may hold more than its own fields. Those of a date or a time are all but fixed. */
    static boolean mayHoldMore(Class<?> type) {
        if (Date.class.isAssignableFrom(type) || type.getName().startsWith("java.time.")) {
            return false;
        }
        for (Field field : Reflection.instanceFields(type)) {
            if (!field.getType().isPrimitive()) {
                return true;
            }
        }
        return false;
    }

    /** The tables and nodes of a container, without what they refer to. */
    static long structure(Object container, long size) {
        int reference = HeapLayout.REFERENCE;
        if (container instanceof EnumSet) {
            return size / Byte.SIZE;
        }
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
        if (object instanceof Optional<?> optional) {
            walk.add(optional.orElse(null), weight);
        } else if (object instanceof AtomicReference<?> reference) {
            walk.add(reference.get(), weight);
        } else if (object instanceof Map.Entry<?, ?> entry && isSimpleEntry(entry)) {
            walk.add(entry.getKey(), weight);
            walk.add(entry.getValue(), weight);
        } else if (object instanceof CompletableFuture<?> future) {
            walk.add(future.isCompletedExceptionally() ? null : future.getNow(null), weight);
        } else if (object instanceof AtomicReferenceArray<?> array) {
            walk.addSample(array.length(), array::get, array, weight);
            return HeapLayout.array(array.length(), HeapLayout.REFERENCE);
        } else if (object instanceof ByteBuffer buffer && buffer.hasArray()) {
            // A slice holds the whole array.
            walk.add(buffer.array(), weight);
        } else if (object instanceof Proxy) {
            walk.add(Proxy.getInvocationHandler(object), weight);
        } else {
            return flatContents(object);
        }
        return 0;
    }

    private static long flatContents(Object object) {
        if (object instanceof BigInteger number) {
            return HeapLayout.bits(number.bitLength());
        } else if (object instanceof StringBuilder text) {
            return HeapLayout.array(text.capacity(), Character.BYTES);
        } else if (object instanceof StringBuffer text) {
            return HeapLayout.array(text.capacity(), Character.BYTES);
        } else if (object instanceof StringWriter writer) {
            return flatContents(writer.getBuffer());
        } else if (object instanceof Buffer buffer) {
            // A direct buffer counts too, since the limit on direct memory is by default the size of the heap.
            return HeapLayout.array(buffer.capacity(), elementBytes(buffer));
        } else if (object instanceof BitSet bits) {
            return HeapLayout.bits(bits.size());
        } else if (object instanceof AtomicIntegerArray array) {
            return HeapLayout.array(array.length(), Integer.BYTES);
        } else if (object instanceof AtomicLongArray array) {
            return HeapLayout.array(array.length(), Long.BYTES);
        } else if (object instanceof ByteArrayOutputStream bytes) {
            // Its buffer grows by doubling.
            return HeapLayout.array(bytes.size(), 2);
        } else if (object instanceof ByteArrayInputStream bytes) {
            return HeapLayout.array(bytes.available(), 1);
        } else if (object instanceof URI || object instanceof Pattern) {
            // The text, and the parts that it was parsed into.
            return 4 * HeapLayout.string(object.toString());
        } else if (object instanceof Throwable) {
            return THROWABLE;
        }
        return object instanceof Calendar ? CALENDAR : UNKNOWN;
    }

    /** Other entries may wrap a user's. */
    private static boolean isSimpleEntry(Map.Entry<?, ?> entry) {
        return !entry.getClass().getName().startsWith("java.util.Collections$");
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
