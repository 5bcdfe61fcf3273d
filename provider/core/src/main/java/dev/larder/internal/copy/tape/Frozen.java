package dev.larder.internal.copy.tape;

import dev.larder.internal.footprint.StoredForm;
import java.io.IOException;
import java.io.InvalidObjectException;
import org.jspecify.annotations.Nullable;

/** The stored form of a value that cannot be shared. It never changes, and nothing mutable in it reaches a user. */
public abstract class Frozen implements StoredForm {
    public abstract Object thaw() throws IOException;

    /** A value with no mutable parts, such as a primitive array or a date, kept as a private copy. */
    public static final class Prototype extends Frozen {
        private final PrototypePlan plan;
        private final Object prototype;

        public Prototype(PrototypePlan plan, Object value) {
            this.plan = plan;
            this.prototype = plan.copy(value);
        }

        @Override
        public Object thaw() {
            return plan.copy(prototype);
        }
    }

    /**
     * A graph laid out in the order in which serialization visits it. An item is a {@link Step}, which builds an object
     * from the items after it; an immutable object, which stands for itself; or something that its step alone reads.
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
        public Object thaw() throws IOException {
            var in = new Thawer(this);
            Object value = in.read();
            in.validate();
            if (value == null) {
                throw new InvalidObjectException("writeReplace or readResolve gave null");
            }
            return value;
        }
    }
}
