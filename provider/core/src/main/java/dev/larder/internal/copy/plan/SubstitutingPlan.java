package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Failures;
import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A class with {@code writeReplace}, {@code readResolve} or both, around the plan for its contents. */
final class SubstitutingPlan extends Plan {
    private final Plan contents;
    private final @Nullable MethodHandle writeReplace;
    private final @Nullable MethodHandle readResolve;

    SubstitutingPlan(Plan contents, @Nullable MethodHandle writeReplace, @Nullable MethodHandle readResolve) {
        this.contents = contents;
        this.writeReplace = writeReplace;
        this.readResolve = readResolve;
    }

    @Override
    public Plan forInstance(Object value, Plans plans) throws IOException {
        return contents.forInstance(value, plans) == contents ? this : StreamPlan.SERIALIZED;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        Object replacement = value;
        if (writeReplace != null) {
            out.noteWriteReplace();
            replacement = call(writeReplace, value);
        }
        out.writeAsIs(replacement == value);
        if (replacement == value) {
            contents.freeze(value, out);
        } else if (replacement != null && replacement.getClass() == value.getClass()) {
            // A stream does not replace it again, though it would if it met it anywhere else.
            out.fallBackToStream();
        } else {
            out.write(replacement);
        }
    }

    @Override
    public @Nullable Object thaw(Thawer in, int position) throws IOException {
        if (!(Boolean) in.readAsIs()) {
            return in.read();
        }
        Object copy = contents.thaw(in, position);
        return readResolve == null ? copy : call(readResolve, copy);
    }

    private static @Nullable Object call(MethodHandle hook, @Nullable Object receiver) throws IOException {
        try {
            return (Object) hook.invokeExact(receiver);
        } catch (Throwable thrown) {
            throw Failures.unwrap(thrown);
        }
    }
}
