package dev.larder.internal.copy;

import java.io.IOException;
import java.io.InvalidObjectException;
import org.jspecify.annotations.Nullable;

/** The stored form of a value that cannot be shared. It never changes, and nothing mutable in it reaches a user. */
abstract class Frozen {
    /** The size of each kind's own fields, at most. */
    private static final int OWN_BYTES = 32;

    abstract Object thaw(ClassResolver classes) throws IOException;

    abstract long heapBytes();

    /** A value with no mutable parts, such as a primitive array or a date, kept as a private copy. */
    static final class Prototype extends Frozen {
        private final PrototypePlan plan;
        private final Object prototype;

        Prototype(PrototypePlan plan, Object value) {
            this.plan = plan;
            this.prototype = plan.copy(value);
        }

        @Override
        Object thaw(ClassResolver classes) {
            return plan.copy(prototype);
        }

        @Override
        long heapBytes() {
            return OWN_BYTES + Sizes.estimate(prototype);
        }
    }

    /**
     * A graph laid out in the order in which serialization visits it. An item is either an immutable object, which
     * stands for itself, or a {@link Step}, which builds an object from the items after it.
     */
    static final class Tape extends Frozen {
        final @Nullable Object[] items;
        final boolean hasBackReferences;
        final @Nullable SerializedParts serialized;

        Tape(@Nullable Object[] items, boolean hasBackReferences, @Nullable SerializedParts serialized) {
            this.items = items;
            this.hasBackReferences = hasBackReferences;
            this.serialized = serialized;
        }

        @Override
        Object thaw(ClassResolver classes) throws IOException {
            var in = new Thawer(this, classes);
            Object value = in.read();
            in.validate();
            if (value == null) {
                throw new InvalidObjectException("writeReplace or readResolve gave null");
            }
            return value;
        }

        @Override
        long heapBytes() {
            var walk = new HeapWalk();
            walk.addAll(items);
            if (serialized != null) {
                serialized.addTo(walk);
            }
            return OWN_BYTES + walk.finish();
        }
    }
}
