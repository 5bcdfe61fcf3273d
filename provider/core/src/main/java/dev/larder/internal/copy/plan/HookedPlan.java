package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Failures;
import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.Externalizable;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A class with its own {@code writeObject} or {@code readObject}, which run against the tape in a stream's place.
 *
 * <p>Spring's {@code SimpleKey} and Hibernate's {@code QueryKey} are such classes, and a real stream takes more than
 * ten times as long to copy a small one.
 */
final class HookedPlan extends Plan {
    /** One class in the hierarchy. */
    record Level(
            SerialFields fields,
            @Nullable MethodHandle writeObject,
            @Nullable MethodHandle readObject) {
        boolean hasHooks() {
            return writeObject != null || readObject != null;
        }
    }

    private final Constructor<?> constructor;
    private final Level[] levels;

    HookedPlan(Constructor<?> constructor, List<Level> levels) {
        this.constructor = constructor;
        this.levels = levels.toArray(new Level[0]);
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        for (Level level : levels) {
            var stream = new HookOutput(out, value, level.fields());
            MethodHandle writeObject = level.writeObject();
            if (writeObject == null) {
                stream.defaultWriteObject();
            } else {
                call(writeObject, value, stream);
            }
            stream.end();
        }
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        Object copy = ObjectPlan.instantiate(constructor);
        for (Level level : levels) {
            var stream = new HookInput(in, copy, level.fields());
            MethodHandle readObject = level.readObject();
            if (readObject == null) {
                stream.defaultReadObject();
            } else {
                call(readObject, copy, stream);
            }
            stream.end();
        }
        return copy;
    }

    private static void call(MethodHandle hook, Object receiver, Object stream) throws IOException {
        try {
            hook.invokeExact(receiver, stream);
        } catch (Throwable thrown) {
            throw Failures.unwrap(thrown);
        }
    }

    /** An {@link Externalizable} class. */
    static final class External extends Plan {
        private final Constructor<?> constructor;

        External(Constructor<?> constructor) {
            this.constructor = constructor;
        }

        @Override
        public void freeze(Object value, Freezer out) throws IOException {
            var stream = new HookOutput(out, value, null);
            ((Externalizable) value).writeExternal(stream);
            stream.end();
        }

        @Override
        public Object thaw(Thawer in, int position) throws IOException {
            var copy = (Externalizable) ObjectPlan.instantiate(constructor);
            var stream = new HookInput(in, copy, null);
            try {
                copy.readExternal(stream);
            } catch (ClassNotFoundException e) {
                throw new IOException(e);
            }
            stream.end();
            return copy;
        }
    }
}
