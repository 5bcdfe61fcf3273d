package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;

/** A record, which is read through its fields and built by its canonical constructor. */
final class RecordPlan extends Plan {
    private final Constructor<?> constructor;
    private final SerialFields fields;
    private final int[] parameterOfField;

    private RecordPlan(Constructor<?> constructor, SerialFields fields, int[] parameterOfField) {
        super(fields.areImmutableByType());
        this.constructor = constructor;
        this.fields = fields;
        this.parameterOfField = parameterOfField;
    }

    static Plan of(Class<?> type, SerialFields fields) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] parameters = new Class<?>[components.length];
        int[] parameterOfField = new int[components.length];
        for (int i = 0; i < components.length; i++) {
            parameters[i] = components[i].getType();
            parameterOfField[fields.indexOf(components[i].getName())] = i;
        }
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(parameters);
            return constructor.trySetAccessible()
                    ? new RecordPlan(constructor, fields, parameterOfField)
                    : StreamPlan.SERIALIZED;
        } catch (NoSuchMethodException e) {
            return new Unreadable(type);
        }
    }

    @Override
    public boolean isShareable(Object value, Plans plans, int depth) throws IOException {
        return fields.areShareableIn(value, plans, depth);
    }

    @Override
    public boolean isShallowlyImmutable() {
        return true;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        fields.freeze(value, out);
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        @Nullable Object[] arguments = new Object[parameterOfField.length];
        for (int parameter : parameterOfField) {
            arguments[parameter] = in.read();
        }
        return ObjectPlan.instantiate(constructor, arguments);
    }
}
