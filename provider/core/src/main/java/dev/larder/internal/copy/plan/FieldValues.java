package dev.larder.internal.copy.plan;

import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code readFields} gives. The writer was the very same class, so no field is ever missing. */
final class FieldValues extends ObjectInputStream.GetField {
    private final SerialFields fields;
    private final @Nullable Object[] values;

    FieldValues(SerialFields fields, @Nullable Object[] values) {
        this.fields = fields;
        this.values = values;
    }

    @Override
    public ObjectStreamClass getObjectStreamClass() {
        return ObjectStreamClass.lookup(fields.owner());
    }

    @Override
    public boolean defaulted(String name) {
        if (fields.indexOf(name) < 0) {
            throw new IllegalArgumentException("no such field " + name);
        }
        return false;
    }

    @Override
    public boolean get(String name, boolean fallback) {
        return (Boolean) primitive(name, boolean.class);
    }

    @Override
    public byte get(String name, byte fallback) {
        return (Byte) primitive(name, byte.class);
    }

    @Override
    public char get(String name, char fallback) {
        return (Character) primitive(name, char.class);
    }

    @Override
    public short get(String name, short fallback) {
        return (Short) primitive(name, short.class);
    }

    @Override
    public int get(String name, int fallback) {
        return (Integer) primitive(name, int.class);
    }

    @Override
    public long get(String name, long fallback) {
        return (Long) primitive(name, long.class);
    }

    @Override
    public float get(String name, float fallback) {
        return (Float) primitive(name, float.class);
    }

    @Override
    public double get(String name, double fallback) {
        return (Double) primitive(name, double.class);
    }

    @Override
    public @Nullable Object get(String name, @Nullable Object fallback) {
        return valueOf(name, Object.class);
    }

    private Object primitive(String name, Class<?> type) {
        return Objects.requireNonNull(valueOf(name, type));
    }

    private @Nullable Object valueOf(String name, Class<?> type) {
        int index = fields.indexOf(name);
        if (index < 0 || !type.isAssignableFrom(fields.field(index).getType())) {
            throw new IllegalArgumentException("no such field " + name + " with type " + type);
        }
        return values[index];
    }
}
