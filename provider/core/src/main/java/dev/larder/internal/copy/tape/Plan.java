package dev.larder.internal.copy.tape;

import dev.larder.internal.footprint.Uncounted;
import java.io.IOException;
import java.io.InvalidClassException;

/** How the instances of one class are taken apart and built again. {@link #thaw} reads what {@link #freeze} wrote. */
public abstract class Plan extends Step implements Uncounted {
    /** Whether the class alone shows every instance to be deeply immutable. */
    public final boolean sharesAll;

    protected Plan() {
        this(false);
    }

    protected Plan(boolean sharesAll) {
        this.sharesAll = sharesAll;
    }

    /** Writes the contents of the value. The plan itself is on the tape already. */
    public abstract void freeze(Object value, Freezer out) throws IOException;

    /** Whether a look at most {@code depth} objects deep shows the value to be deeply immutable. */
    public boolean isShareable(Object value, Plans plans, int depth) throws IOException {
        return sharesAll;
    }

    /** The plan that copies this instance: this one, a quicker one, or {@link StreamPlan#SERIALIZED}. */
    public Plan forInstance(Object value, Plans plans) throws IOException {
        return this;
    }

    /** Whether an instance is deeply immutable once all that {@link #freeze} writes is. */
    public boolean isShallowlyImmutable() {
        return false;
    }

    /** Whether {@link #thaw} announces its object before it reads the contents, so that they may refer back to it. */
    public boolean allowsCycles() {
        return false;
    }

    /** For a class that a stream would write but could never read: it is refused before anything is stored. */
    public static final class Unreadable extends Plan {
        private final String className;

        public Unreadable(Class<?> type) {
            className = type.getName();
        }

        @Override
        public void freeze(Object value, Freezer out) throws IOException {
            throw refusal();
        }

        @Override
        public Object thaw(Thawer in, int position) throws IOException {
            throw refusal();
        }

        private IOException refusal() {
            return new InvalidClassException(className, "no valid constructor");
        }
    }
}
