package dev.larder.internal.footprint;

import java.lang.reflect.Field;
import java.nio.Buffer;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The step of a breadth-first walk: finds an object's own bytes and what it refers to. It takes no monitor and runs none
 * of the application's code, so any thread may walk a value while the application changes it.
 *
 * <p>A large container is sampled, and each sampled element has a weight: the number of elements that it stands for.
 */
abstract class HeapWalk {
    /** A guess at what lies behind fields that cannot be read. */
    private static final int UNKNOWN_BYTES = 64;

    /** A container without random access is sampled from its first elements: this many for each one in the sample. */
    private static final int ITERATED_FOR_EACH_SAMPLE = 16;

    /** Whether an object was met that may hold any amount more than was counted. */
    boolean sawOpaque;

    /** Meets an object that the one being expanded refers to. */
    abstract void add(@Nullable Object object, float weight);

    /** How many elements of the next container to look at. */
    abstract int sampleSize();

    /**
     * Adds what the object refers to, and gives its own bytes.
     *
     * @param isRoot whether it is the key or the value itself, which is followed even if it looks like a service
     */
    final long expand(Object object, float weight, boolean isRoot) {
        try {
            long size = HeapLayout.leaf(object);
            if (size >= 0) {
                return size;
            }
            if (object instanceof Object[] array) {
                addSample(array.length, index -> array[index], array, weight);
                return HeapLayout.array(array.length, HeapLayout.REFERENCE);
            }
            return expandInstance(object, weight, isRoot);
        } catch (IllegalAccessException | RuntimeException | LinkageError e) {
            // A container changed meanwhile, or a class cannot be inspected. What was added so far stands.
            return unknownBytes();
        }
    }

    private long unknownBytes() {
        sawOpaque = true;
        return UNKNOWN_BYTES;
    }

    private long expandInstance(Object object, float weight, boolean isRoot) throws IllegalAccessException {
        int summary = Shapes.summary(object.getClass());
        Shapes.Kind kind = Shapes.kind(summary);
        if (kind == Shapes.Kind.SHARED || kind == Shapes.Kind.FOREIGN) {
            sawOpaque |= kind == Shapes.Kind.FOREIGN;
            return 0;
        }
        long bytes = Shapes.ownBytes(summary);
        for (Field field : Shapes.openFields(object.getClass())) {
            Object member = field.get(object);
            if (object instanceof StoredForm && member instanceof Object[] items) {
                bytes += addAll(items, weight);
            } else if (kind != Shapes.Kind.SERVICE || isRoot || isBuffer(member)) {
                add(member, weight);
            }
        }
        if (kind == Shapes.Kind.CLOSED || kind == Shapes.Kind.OPAQUE) {
            ClosedFields.read(object, Shapes.closedFields(object.getClass()), member -> add(member, weight));
        }
        return bytes
                + switch (kind) {
                    case CONTAINER -> expandContainer(object, weight);
                    case JDK -> JdkContents.measure(object, this, weight);
                    case OPAQUE, SERVICE -> unknownBytes();
                    default -> 0;
                };
    }

    private static boolean isBuffer(@Nullable Object member) {
        return member != null && (HeapLayout.leaf(member) >= 0 || member instanceof Buffer);
    }

    private long addAll(@Nullable Object[] items, float weight) {
        for (Object item : items) {
            if (!(item instanceof Uncounted)) {
                add(item, weight);
            }
        }
        return HeapLayout.array(items.length, HeapLayout.REFERENCE);
    }

    private long expandContainer(Object container, float weight) {
        boolean isMap = container instanceof Map;
        int size = isMap ? ((Map<?, ?>) container).size() : ((Collection<?>) container).size();
        if (isMap) {
            addIterated(((Map<?, ?>) container).entrySet().iterator(), size, true, weight);
        } else if (container instanceof RandomAccess && container instanceof List<?> list) {
            addSample(size, list::get, list, weight);
        } else {
            addIterated(((Collection<?>) container).iterator(), size, false, weight);
        }
        return JdkContents.structure(container, size);
    }

    /** Adds one element from each of equal stretches. Which one depends on the container, so misses even out. */
    private void addSample(int size, IntFunction<@Nullable Object> elements, Object container, float weight) {
        int count = Math.min(size, sampleSize());
        int random = count < size ? System.identityHashCode(container) : 0;
        int start = 0;
        for (int i = 1; i <= count; i++) {
            int end = (int) ((long) size * i / count);
            random = random * 1664525 + 1013904223;
            int offset = (int) ((Integer.toUnsignedLong(random) * (end - start)) >>> Integer.SIZE);
            add(elements.apply(start + offset), weight * (end - start));
            start = end;
        }
    }

    private void addIterated(Iterator<?> elements, int size, boolean entries, float weight) {
        int iterated = Math.min(size, sampleSize() * ITERATED_FOR_EACH_SAMPLE);
        int stride = (iterated - 1) / sampleSize() + 1;
        int count = (iterated + stride - 1) / Math.max(1, stride);
        float each = weight * size / count;
        for (int i = 0; i < iterated && elements.hasNext(); i++) {
            Object element = elements.next();
            if (i % stride != 0) {
                continue;
            }
            if (entries && element instanceof Map.Entry<?, ?> entry) {
                add(entry.getKey(), each);
                add(entry.getValue(), each);
            } else {
                add(element, each);
            }
        }
    }
}
