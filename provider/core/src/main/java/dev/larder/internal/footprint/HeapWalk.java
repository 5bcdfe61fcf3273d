package dev.larder.internal.footprint;

import java.io.IOException;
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
 * Adds up the heap that a graph retains, breadth first and without recursion.
 *
 * <p>A large container is sampled, and each sampled element has a weight: the number of elements that it stands for.
 * An object that is met twice is shared, so it stands for itself alone; breadth first, that shows before it is
 * counted. Small objects that lead nowhere are counted wherever they are met, which saves keeping track of them.
 */
final class HeapWalk {
    /** The elements looked at in each container, until {@link #DETAILED_WORK} references have been followed. */
    private static final int SAMPLE = 256;

    private static final int LATE_SAMPLE = 8;
    private static final int DETAILED_WORK = 4096;

    /** A container without random access is sampled among its first so many elements. */
    private static final int MAX_ITERATED = 4096;

    /** From this size an object is worth tracking, so that it counts once however often it is met. */
    private static final int TRACKED_BYTES = 256;

    /** Chains cannot be sampled. This keeps the record of a walk to a few per cent of the heap. */
    private static final long MAX_TRACKED =
            Math.min(1 << 20, Runtime.getRuntime().maxMemory() / 512);

    /** A graph that is not finished by then counts as so many times the part that was seen. */
    private static final int UNFINISHED_FACTOR = 4;

    private static final Field[] NO_FIELDS = {};

    /** The queue as well. A note holds the bits of a weight. */
    private @Nullable IdentityIndex tracked;

    private @Nullable Object root;
    private double bytes;
    private int work;

    // The class of the last flat object, and its shape.
    private @Nullable Class<?> flatType;
    private int flatBytes;
    private Field[] flatReferences = NO_FIELDS;

    static long sizeOf(Object object) {
        long size = sizeIfSimple(object);
        if (size >= 0 && (size < TRACKED_BYTES || HeapLayout.leaf(object) >= 0)) {
            return size;
        }
        var walk = new HeapWalk();
        walk.root = object;
        walk.expand(object, 1);
        return walk.finish();
    }

    /** The size of an object that leads nowhere, or else -1. */
    private static long sizeIfSimple(Object object) {
        long size = HeapLayout.leaf(object);
        return size >= 0 ? size : sizeIfFlat(object);
    }

    /** Counts the items of a tape. They are unlike each other, so a sample could miss the one that matters. */
    void addAll(@Nullable Object[] items) {
        bytes += HeapLayout.array(items.length, HeapLayout.REFERENCE);
        for (Object item : items) {
            add(item, 1);
        }
        work = 0;
    }

    long finish() {
        IdentityIndex queue = tracked;
        for (int next = 0; queue != null && next < queue.size(); next++) {
            expand(queue.object(next), Float.intBitsToFloat(queue.note(next)));
        }
        boolean unfinished = queue != null && queue.size() >= MAX_TRACKED;
        return (long) Math.min(unfinished ? bytes * UNFINISHED_FACTOR : bytes, Long.MAX_VALUE >> 16);
    }

    void add(@Nullable Object object, float weight) {
        if (object == null || object == root) {
            return;
        }
        work++;
        long size = sizeOfMember(object);
        if (size >= 0 && size < TRACKED_BYTES) {
            bytes += size * (double) weight;
            return;
        }
        if (tracked == null) {
            tracked = new IdentityIndex();
        }
        int number = tracked.find(object);
        if (number >= 0) {
            tracked.setNote(number, Float.floatToRawIntBits(1));
        } else if (tracked.size() < MAX_TRACKED) {
            tracked.add(object, Float.floatToRawIntBits(weight));
        } else {
            bytes += Math.max(0, size) * (double) weight;
        }
    }

    /** Adds one element from each of equal stretches. Which one depends on the container, so misses even out. */
    void addSample(int size, IntFunction<@Nullable Object> elements, Object container, float weight) {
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

    private int sampleSize() {
        return work < DETAILED_WORK ? SAMPLE : LATE_SAMPLE;
    }

    /** The size of a plain object and the leaves that it holds, or -1 if it holds anything else. */
    private static long sizeIfFlat(Object object) {
        if (object instanceof Object[]) {
            return -1;
        }
        try {
            int summary = Shapes.summary(object.getClass());
            return Shapes.kind(summary) == Shapes.Kind.PLAIN
                    ? withLeaves(object, Shapes.ownBytes(summary), Shapes.references(object.getClass()))
                    : -1;
        } catch (RuntimeException | LinkageError e) {
            return -1;
        }
    }

    private static long withLeaves(Object object, long ownBytes, Field[] references) {
        long size = ownBytes;
        try {
            for (Field field : references) {
                Object member = field.get(object);
                long memberSize = member == null ? 0 : HeapLayout.leaf(member);
                if (memberSize < 0) {
                    return -1;
                }
                size += memberSize;
            }
            return size;
        } catch (IllegalAccessException e) {
            return -1;
        }
    }

    /** As {@link #sizeIfSimple}. The elements of a container are mostly of one class, which is looked up once. */
    private long sizeOfMember(Object object) {
        if (object.getClass() == flatType) {
            return withLeaves(object, flatBytes, flatReferences);
        }
        long size = object instanceof Uncounted ? 0 : HeapLayout.leaf(object);
        if (size < 0 && (size = sizeIfFlat(object)) >= 0) {
            flatType = object.getClass();
            flatBytes = Shapes.ownBytes(Shapes.summary(flatType));
            flatReferences = Shapes.references(flatType);
        }
        return size;
    }

    private void expand(Object object, float weight) {
        try {
            long size = HeapLayout.leaf(object);
            if (size >= 0) {
                bytes += size * (double) weight;
            } else if (object instanceof Object[] array) {
                bytes += HeapLayout.array(array.length, HeapLayout.REFERENCE) * (double) weight;
                addSample(array.length, index -> array[index], array, weight);
            } else {
                expandInstance(object, weight);
            }
        } catch (IllegalAccessException | IOException | RuntimeException | LinkageError e) {
            // A container changed meanwhile, or a class cannot be inspected. What was counted so far stands.
            bytes += TRACKED_BYTES * (double) weight;
        }
    }

    private void expandInstance(Object object, float weight) throws IllegalAccessException, IOException {
        int summary = Shapes.summary(object.getClass());
        Shapes.Kind kind = Shapes.kind(summary);
        if (kind == Shapes.Kind.SHARED) {
            return;
        }
        bytes += Shapes.ownBytes(summary) * (double) weight;
        for (Field field : Shapes.references(object.getClass())) {
            Object member = field.get(object);
            if (object instanceof StoredForm && member instanceof Object[] items) {
                addAll(items);
            } else if (kind != Shapes.Kind.SERVICE || object == root || isBuffer(member)) {
                add(member, weight);
            }
        }
        if (kind == Shapes.Kind.COLLECTION) {
            expandCollection((Collection<?>) object, weight);
        } else if (kind == Shapes.Kind.MAP) {
            expandMap((Map<?, ?>) object, weight);
        } else if (kind == Shapes.Kind.PEEKED) {
            List<Object> members = FieldPeek.referencesOf(object);
            addSample(members.size(), members::get, object, weight);
        } else if (kind == Shapes.Kind.JDK) {
            long contents = JdkContents.measure(object, this, weight);
            bytes += contents * (double) weight;
        }
    }

    private static boolean isBuffer(@Nullable Object member) {
        return member != null && (HeapLayout.leaf(member) >= 0 || member instanceof Buffer);
    }

    private void expandCollection(Collection<?> collection, float weight) {
        int size = collection.size();
        bytes += JdkContents.structure(collection, size) * (double) weight;
        if (collection instanceof List<?> list && list instanceof RandomAccess) {
            addSample(size, list::get, list, weight);
        } else {
            addIterated(collection.iterator(), size, false, weight);
        }
    }

    private void expandMap(Map<?, ?> map, float weight) {
        int size = map.size();
        bytes += JdkContents.structure(map, size) * (double) weight;
        addIterated(map.entrySet().iterator(), size, true, weight);
    }

    private void addIterated(Iterator<?> elements, int size, boolean entries, float weight) {
        int iterated = Math.min(size, Math.min(MAX_ITERATED, sampleSize() * (MAX_ITERATED / SAMPLE)));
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
