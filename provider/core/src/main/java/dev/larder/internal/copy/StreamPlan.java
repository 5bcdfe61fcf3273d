package dev.larder.internal.copy;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A class that is never taken apart: an instance is shared, or left to the tape's {@link SerializedParts}. */
final class StreamPlan extends Plan {
    /** For classes whose every instance is deeply immutable. */
    static final Plan SHARED = new StreamPlan(true);

    /** For classes that only a real stream can copy, or refuse. */
    static final Plan SERIALIZED = new StreamPlan(false);

    /** For {@code Class} objects, each of which stands for itself unless the loader has another of its name. */
    static final Plan CLASS = new StreamPlan(false);

    private StreamPlan(boolean sharesAll) {
        super(sharesAll);
    }

    @Override
    boolean isShareable(Object value, Plans plans, int depth) {
        return sharesAll || (this == CLASS && plans.isKept((Class<?>) value));
    }

    @Override
    Plan forInstance(Object value, Plans plans) {
        return SERIALIZED;
    }

    @Override
    void freeze(Object value, Freezer out) throws IOException {
        out.serialize(value);
    }

    @Override
    @Nullable
    Object thaw(Thawer in, int position) throws IOException {
        return in.deserialize();
    }
}
