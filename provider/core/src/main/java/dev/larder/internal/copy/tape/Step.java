package dev.larder.internal.copy.tape;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An item of a {@link Frozen.Tape} that builds an object. Being a class, it is told from a value by one compare. */
public abstract class Step {
    /** Builds the object from the items that follow. This step is at {@code position}. */
    public abstract @Nullable Object thaw(Thawer in, int position) throws IOException;

    /** A further reference to the object that an earlier step builds. */
    static final class BackReference extends Step {
        final int target;

        BackReference(int target) {
            this.target = target;
        }

        @Override
        public @Nullable Object thaw(Thawer in, int position) {
            return in.builtAt(target);
        }
    }
}
