package dev.larder.internal.copy.tape;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A class that is never taken apart: an instance is shared, or left to the tape's {@link SerializedParts}. */
public final class StreamPlan extends Plan {
    /** For classes whose every instance is deeply immutable. */
    public static final Plan SHARED = new StreamPlan(true);

    /** For classes that only a real stream can copy, or refuse. */
    public static final Plan SERIALIZED = new StreamPlan(false);

    private StreamPlan(boolean sharesAll) {
        super(sharesAll);
    }

    @Override
    public Plan forInstance(Object value, Plans plans) {
        return SERIALIZED;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        out.serialize(value);
    }

    @Override
    public @Nullable Object thaw(Thawer in, int position) throws IOException {
        return in.deserialize();
    }
}
