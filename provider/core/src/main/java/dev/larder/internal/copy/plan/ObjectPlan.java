package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Failures;
import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/** A Serializable class with default serialization. */
final class ObjectPlan extends Plan {
    private static final Object[] NO_ARGUMENTS = {};

    private final Constructor<?> constructor;
    private final SerialFields fields;
    private final boolean writable;

    /** If the fields are not {@code writable}, an instance is either shared or serialized. */
    ObjectPlan(Constructor<?> constructor, SerialFields fields, boolean writable) {
        super(fields.areImmutableByType());
        this.constructor = constructor;
        this.fields = fields;
        this.writable = writable;
    }

    static Object instantiate(Constructor<?> constructor) throws IOException {
        return instantiate(constructor, NO_ARGUMENTS);
    }

    static Object instantiate(Constructor<?> constructor, @Nullable Object[] arguments) throws IOException {
        try {
            return constructor.newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw Failures.unwrap(e);
        }
    }

    @Override
    public boolean isShareable(Object value, Plans plans, int depth) throws IOException {
        return fields.areShareableIn(value, plans, depth);
    }

    @Override
    public Plan forInstance(Object value, Plans plans) {
        return writable ? this : StreamPlan.SERIALIZED;
    }

    @Override
    public boolean isShallowlyImmutable() {
        return fields.areWholeAndFinal();
    }

    @Override
    public boolean allowsCycles() {
        return true;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        fields.freeze(value, out);
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        Object copy = instantiate(constructor);
        if (in.announce(position, copy)) {
            // Code that meets the copy through a cycle, such as hashCode, finds it as blank as a stream leaves it.
            fields.setAll(copy, in.readArray(fields.count()));
        } else {
            fields.thaw(copy, in);
        }
        return copy;
    }
}
