package dev.larder.internal.copy.tape;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.IdentityIndex;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value to a {@link Frozen.Tape}.
 *
 * <p>Invariant: each mutable object is written once, either by its plan or to the tape's one stream, and every later
 * reference to it from either side leads to that copy. Where plans cannot promise a stream's result, as in a cycle
 * through a record, the freezer falls back and serializes the whole value.
 */
public final class Freezer {
    /** The deepest that objects may be nested. */
    public static final int MAX_DEPTH = 2000;

    /** The notes in {@link #seen}. Any other is a tape position, doubled, plus {@link #UNFINISHED}. */
    private static final int SHARED = -1;

    private static final int IN_STREAM = -2;
    private static final int UNFINISHED = 1;

    private final Plans plans;

    /** Whether the whole value is being serialized, so that there is nothing to fall back to. */
    private final boolean serializesWhole;

    private final IdentityIndex seen = new IdentityIndex();
    private @Nullable Object[] items = new Object[32];
    private int size;
    private int steps;
    private int depth;
    private boolean hasBackReferences;
    private SerializedParts.@Nullable Writer stream;

    // A stream shows an object only after its writeReplace, too late to see that a plan has it too.
    private boolean usedStream;
    private boolean usedWriteReplace;

    // Where a cycle is entered decides which of its objects are still blank when others are hashed.
    private boolean leftStreamOrder;
    private boolean hasCycle;

    private boolean fellBack;
    private @Nullable NotSerializableException refusal;
    private Class<?> refused = Object.class;

    private Freezer(Plans plans, boolean serializesWhole) {
        this.serializesWhole = serializesWhole;
        this.plans = plans;
    }

    /** The stored form by the plan for this instance, which is the value itself if it proves deeply immutable. */
    public static Object freeze(Object value, Plan plan, Plans plans) throws IOException {
        var out = new Freezer(plans, false);
        if (!out.tryWrite(value, plan)) {
            out = new Freezer(plans, true);
            out.tryWrite(value, StreamPlan.SERIALIZED);
        }
        if (out.steps == 0) {
            return value;
        }
        return new Frozen.Tape(
                Arrays.copyOf(out.items, out.size),
                out.hasBackReferences,
                out.stream == null ? null : out.stream.finish());
    }

    /** Writes any object, so that {@link Thawer#read} gives its copy. */
    public void write(@Nullable Object value) throws IOException {
        if (value == null || Plans.isCommonImmutable(value)) {
            writeAsIs(value);
            return;
        }
        Plan plan = plans.of(value.getClass());
        if (plan.sharesAll || plan.isShareable(value, plans, Plans.SHARING_DEPTH)) {
            writeAsIs(value);
        } else if (!fellBack) {
            writeByPlan(value, plan);
        }
    }

    /** Writes an array that nothing else refers to, for {@link Thawer#readParts}. With no mutable part it is one item. */
    public void writeParts(@Nullable Object[] parts, boolean streamOrder) throws IOException {
        if (plans.areShareable(parts)) {
            writeAsIs(parts);
        } else {
            leftStreamOrder |= !streamOrder;
            writeCounted(parts);
        }
    }

    public void writeCounted(@Nullable Object[] values) throws IOException {
        reserve(values.length + 1);
        writeAsIs(values.length);
        for (Object value : values) {
            write(value);
        }
    }

    /** Writes an item that is immutable, or that only the tape refers to. */
    public void writeAsIs(@Nullable Object item) {
        reserve(1);
        items[size++] = item;
    }

    void serialize(Object value) throws IOException {
        if (stream == null) {
            stream = new SerializedParts.Writer(this);
            noteStream();
        }
        stream.writeObject(value);
    }

    /**
     * What stands in the stream for an object that it is about to write: the object, if that is shared; a back
     * reference, if a plan has it; or null if the stream is to write it.
     */
    @Nullable
    Object standIn(Object value) throws IOException {
        if (!(value instanceof Serializable)) {
            refused = value.getClass();
            refusal = new NotSerializableException(refused.getName());
            throw refusal;
        }
        if (plans.isShareable(value, Plans.SHARING_DEPTH)) {
            return value;
        }
        int number = seen.find(value);
        int note = seen.note(number < 0 ? seen.add(value, IN_STREAM) : number);
        if (note < 0) {
            return note == SHARED ? value : null;
        }
        if ((note & UNFINISHED) != 0) {
            fallBackToStream();
        }
        hasBackReferences = true;
        return new Step.BackReference(note >> 1);
    }

    public void noteStream() {
        usedStream = true;
        fellBack |= usedWriteReplace;
    }

    public void noteWriteReplace() {
        usedWriteReplace = true;
        fellBack |= usedStream;
    }

    /** Discards the tape written so far: the whole value will be serialized instead. */
    public void fallBackToStream() {
        fellBack = !serializesWhole;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean tryWrite(Object value, Plan plan) throws IOException {
        try {
            writeNew(value, plan);
        } catch (StoreException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            if (!fellBack) {
                if (e == refusal) {
                    throw Failures.notSerializable(refused, e);
                }
                throw e;
            }
        }
        if (leftStreamOrder && (hasCycle || stream != null)) {
            fallBackToStream();
        }
        return !fellBack;
    }

    private void writeByPlan(Object value, Plan plan) throws IOException {
        int number = seen.find(value);
        if (number >= 0) {
            writeAgain(value, seen.note(number));
        } else {
            writeNew(value, plan.forInstance(value, plans));
        }
    }

    private void writeNew(Object value, Plan plan) throws IOException {
        if (plan == StreamPlan.SERIALIZED) {
            writeToStream(value);
            return;
        }
        if (++depth > MAX_DEPTH) {
            throw Failures.tooDeep("(more than " + MAX_DEPTH + " levels)");
        }
        int position = size;
        int stepsBefore = steps;
        int number = seen.add(value, position << 1 | UNFINISHED);
        writeStep(plan);
        plan.freeze(value, this);
        depth--;
        if (steps == stepsBefore + 1 && plan.isShallowlyImmutable()) {
            // Nothing in it needed a copy, so the value can stand for itself.
            size = position;
            steps = stepsBefore;
            writeAsIs(value);
            seen.setNote(number, SHARED);
        } else {
            seen.setNote(number, position << 1);
        }
    }

    private void writeAgain(Object value, int note) throws IOException {
        if (note == SHARED) {
            writeAsIs(value);
        } else if (note == IN_STREAM) {
            writeToStream(value);
        } else {
            int position = note >> 1;
            hasCycle |= (note & UNFINISHED) != 0;
            if ((note & UNFINISHED) != 0 && !((Plan) Objects.requireNonNull(items[position])).allowsCycles()) {
                fallBackToStream();
            }
            hasBackReferences = true;
            writeStep(new Step.BackReference(position));
        }
    }

    private void writeToStream(Object value) throws IOException {
        writeStep(StreamPlan.SERIALIZED);
        StreamPlan.SERIALIZED.freeze(value, this);
    }

    private void writeStep(Step step) {
        steps++;
        writeAsIs(step);
    }

    private void reserve(int count) {
        if (count > items.length - size) {
            items = Arrays.copyOf(items, Math.max(size + count, size * 2));
        }
    }
}
