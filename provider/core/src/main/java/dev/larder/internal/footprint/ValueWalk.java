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

    private final int mostTracked;
    private final Predicate<Object> isCountedElsewhere;

    /** The queue as well. */
    private @Nullable ObjectTable tracked;

    private @Nullable Object root;
    private int expanded;
    private boolean unfinished;
    private double bytes;
    private int work;

    // The class of the last flat object, and its shape.
    private @Nullable Class<?> flatType;
    private int flatBytes;
    private Field[] flatFields = NO_FIELDS;

    private ValueWalk(int mostTracked, Predicate<Object> isCountedElsewhere) {
        this.mostTracked = mostTracked;
        this.isCountedElsewhere = isCountedElsewhere;
    }

    /** A walk of many objects, for a caller that sees to it that there are few such walks at a time. */
    static ValueWalk ofMany(Predicate<Object> isCountedElsewhere) {
        return new ValueWalk(MANY, isCountedElsewhere);
    }

    static long sizeOf(Object object) {
        long size = HeapLayout.leaf(object);
        if (size < 0) {
            size = new ValueWalk(FEW, other -> false).sizeAdded(object);
        }
        if (size >= 0) {
            return size;
        }
        synchronized (LONG_WALKS[ThreadLocalRandom.current().nextInt(LONG_WALKS.length)]) {
            ValueWalk walk = ofMany(other -> false);
            size = walk.sizeAdded(object);
            if (size >= 0) {
                return size;
            }
            walk.drain(false);
            return rounded(walk.bytes * UNFINISHED_FACTOR);
        }
    }

    /** The bytes that the object retains beyond what this walk has met before, or -1 if it reaches too many objects. */
    long sizeAdded(Object object) {
        if (isCountedElsewhere.test(object) || (tracked != null && tracked.find(object) >= 0)) {
            return 0;
        }
        root = object;
        bytes = 0;
        work = 0;
        count(object, 1);
        drain(true);
        return unfinished ? -1 : rounded(bytes);
    }

    private static long rounded(double bytes) {
        return (long) Math.min(bytes, Long.MAX_VALUE >> 16);
    }

    private void drain(boolean givesUp) {
        for (; tracked != null && expanded < tracked.size() && !(givesUp && unfinished); expanded++) {
            count(tracked.object(expanded), tracked.weight(expanded));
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
            tracked.addWithWeight(object, weight);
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
