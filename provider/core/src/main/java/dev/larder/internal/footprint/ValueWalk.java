package dev.larder.internal.footprint;

import java.lang.reflect.Field;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Adds up the heap that one graph retains. Small objects that lead nowhere are counted wherever they are met, which
 * saves keeping track of them.
 *
 * <p>Invariant: however many threads estimate, only a few keep track of more than {@link #FEW} objects, so all walks
 * together take at most a fiftieth of the heap.
 */
final class ValueWalk extends HeapWalk {
    /** The elements looked at in each container, until {@link #DETAILED_WORK} references have been followed. */
    private static final int SAMPLE = 256;

    private static final int LATE_SAMPLE = 8;
    private static final int DETAILED_WORK = 4096;

    /** From this size an object is worth tracking, so that it counts once however often it is met. */
    private static final int TRACKED_BYTES = 256;

    private static final int FEW = 2048;

    /** Chains cannot be sampled, so a walk needs an end. */
    private static final int MANY = (int) Math.max(
            FEW, Math.min(1 << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 4096)));

    /** A walk of many objects holds one of these monitors. */
    private static final Object[] LONG_WALKS = {new Object(), new Object(), new Object(), new Object()};

    /** A graph that is not finished after {@link #MANY} objects counts as so many times the part that was seen. */
    private static final int UNFINISHED_FACTOR = 4;

    private static final Field[] NO_FIELDS = {};

    private final Object root;
    private final int mostTracked;
    private final Predicate<Object> isCountedElsewhere;

    /** The queue as well. */
    private @Nullable ObjectTable tracked;

    private boolean unfinished;
    private double bytes;
    private int work;

    // The class of the last flat object, and its shape.
    private @Nullable Class<?> flatType;
    private int flatBytes;
    private Field[] flatFields = NO_FIELDS;

    private ValueWalk(Object root, int mostTracked, Predicate<Object> isCountedElsewhere) {
        this.root = root;
        this.mostTracked = mostTracked;
        this.isCountedElsewhere = isCountedElsewhere;
    }

    static long sizeOf(Object object, Predicate<Object> isCountedElsewhere) {
        long size = HeapLayout.leaf(object);
        if (size < 0) {
            size = new ValueWalk(object, FEW, isCountedElsewhere).sizeIfFinished();
        }
        if (size >= 0) {
            return size;
        }
        synchronized (LONG_WALKS[ThreadLocalRandom.current().nextInt(LONG_WALKS.length)]) {
            var walk = new ValueWalk(object, MANY, isCountedElsewhere);
            walk.run(false);
            return (long) Math.min(walk.unfinished ? walk.bytes * UNFINISHED_FACTOR : walk.bytes, Long.MAX_VALUE >> 16);
        }
    }

    private long sizeIfFinished() {
        run(true);
        return unfinished ? -1 : (long) Math.min(bytes, Long.MAX_VALUE >> 16);
    }

    private void run(boolean givesUp) {
        count(root, 1);
        for (int next = 0; tracked != null && next < tracked.size() && !(givesUp && unfinished); next++) {
            count(tracked.object(next), tracked.weight(next));
        }
    }

    private void count(Object object, float weight) {
        // Expanding adds to the sum, so it comes first.
        long own = expand(object, weight, object == root);
        bytes += own * (double) weight;
        if (object instanceof StoredForm) {
            work = 0;
        }
    }

    @Override
    int sampleSize() {
        return work < DETAILED_WORK ? SAMPLE : LATE_SAMPLE;
    }

    @Override
    void add(@Nullable Object object, float weight) {
        if (object == null || object == root) {
            return;
        }
        work++;
        long size = sizeIfSimple(object);
        if (size >= 0 && size < TRACKED_BYTES) {
            bytes += size * (double) weight;
        } else if (!isCountedElsewhere.test(object)) {
            track(object, size, weight);
        }
    }

    private void track(Object object, long sizeIfSimple, float weight) {
        if (tracked == null) {
            tracked = new ObjectTable();
        }
        int number = tracked.find(object);
        if (number >= 0) {
            tracked.dropWeight(number);
        } else if (tracked.size() < mostTracked) {
            tracked.add(object, weight);
        } else {
            unfinished = true;
            bytes += Math.max(0, sizeIfSimple) * (double) weight;
        }
    }

    /** The size of a leaf, or of a flat object: a plain one with the leaves that are all it holds. Otherwise -1. */
    private long sizeIfSimple(Object object) {
        try {
            // The elements of a container are mostly of one class, which is looked up once.
            if (object.getClass() != flatType) {
                long size = HeapLayout.leaf(object);
                if (size >= 0 || object instanceof Object[]) {
                    return size;
                }
                int summary = Shapes.summary(object.getClass());
                if (Shapes.kind(summary) != Shapes.Kind.PLAIN) {
                    return -1;
                }
                flatFields = Shapes.openFields(object.getClass());
                flatBytes = Shapes.ownBytes(summary);
                flatType = object.getClass();
            }
            return sizeIfFlat(object);
        } catch (IllegalAccessException | RuntimeException | LinkageError e) {
            return -1;
        }
    }

    private long sizeIfFlat(Object object) throws IllegalAccessException {
        long size = flatBytes;
        for (Field field : flatFields) {
            Object member = field.get(object);
            long memberSize = member == null || member instanceof Uncounted ? 0 : HeapLayout.leaf(member);
            if (memberSize < 0) {
                return -1;
            }
            size += memberSize;
        }
        return size;
    }
}
