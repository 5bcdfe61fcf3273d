package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.Thawer;
import dev.larder.internal.support.Reflection;
import java.io.IOException;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamField;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The fields that serialization copies, in its order: superclasses first, and in each class primitives first. */
final class SerialFields {
    private final Class<?> owner;
    private final Field[] fields;

    /** The fields whose type does not settle whether their value is immutable. */
    private final Field[] undecided;

    private final boolean wholeAndFinal;

    private SerialFields(Class<?> owner, List<Field> fields, Predicate<Class<?>> holdsOnlyImmutables) {
        this.owner = owner;
        this.fields = fields.toArray(new Field[0]);
        wholeAndFinal = fields.stream().allMatch(SerialFields::isFinal)
                && fields.size() == Reflection.instanceFields(owner).size();
        undecided = fields.stream()
                .filter(field -> !wholeAndFinal || !holdsOnlyImmutables.test(field.getType()))
                .toArray(Field[]::new);
    }

    /** Null if the class lists its own {@code serialPersistentFields}, or its module keeps a field closed. */
    static @Nullable SerialFields declaredBy(Class<?> type) {
        if (!type.isRecord()
                && Arrays.stream(type.getDeclaredFields())
                        .anyMatch(field -> field.getName().equals("serialPersistentFields"))) {
            return null;
        }
        List<Field> fields = new ArrayList<>();
        for (ObjectStreamField serial : ObjectStreamClass.lookup(type).getFields()) {
            try {
                fields.add(type.getDeclaredField(serial.getName()));
            } catch (NoSuchFieldException e) {
                return null;
            }
        }
        return fields.stream().allMatch(Field::trySetAccessible)
                ? new SerialFields(type, fields, Class::isPrimitive)
                : null;
    }

    /** All the fields of an instance. The predicate tells which declared types can hold nothing mutable. */
    static SerialFields concat(Class<?> owner, List<SerialFields> levels, Predicate<Class<?>> holdsOnlyImmutables) {
        return new SerialFields(
                owner,
                levels.stream().flatMap(level -> Arrays.stream(level.fields)).toList(),
                holdsOnlyImmutables);
    }

    Class<?> owner() {
        return owner;
    }

    int count() {
        return fields.length;
    }

    Field field(int index) {
        return fields[index];
    }

    /** -1 if there is none. */
    int indexOf(String name) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].getName().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    boolean hasFinalField() {
        return Arrays.stream(fields).anyMatch(SerialFields::isFinal);
    }

    /** Whether every field is final, and an instance has no state besides, which a round trip would reset. */
    boolean areWholeAndFinal() {
        return wholeAndFinal;
    }

    boolean areImmutableByType() {
        return wholeAndFinal && undecided.length == 0;
    }

    boolean areShareableIn(Object value, Plans plans, int depth) throws IOException {
        if (!wholeAndFinal || depth == 0) {
            return areImmutableByType();
        }
        for (Field field : undecided) {
            if (!plans.isShareable(get(field, value), depth - 1)) {
                return false;
            }
        }
        return true;
    }

    void freeze(Object value, Freezer out) throws IOException {
        for (Field field : fields) {
            if (field.getType().isPrimitive()) {
                out.writeAsIs(get(field, value));
            } else {
                out.write(get(field, value));
            }
        }
    }

    /** Sets each field as soon as its value is built. */
    void thaw(Object target, Thawer in) throws IOException {
        for (Field field : fields) {
            set(field, target, in.read());
        }
    }

    void setAll(Object target, @Nullable Object[] values) throws IOException {
        for (int i = 0; i < fields.length; i++) {
            set(fields[i], target, values[i]);
        }
    }

    private static @Nullable Object get(Field field, Object source) throws IOException {
        try {
            return field.get(source);
        } catch (IllegalAccessException e) {
            throw new IOException(e);
        }
    }

    private static void set(Field field, Object target, @Nullable Object value) throws IOException {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new IOException(e);
        }
    }

    private static boolean isFinal(Field field) {
        return Modifier.isFinal(field.getModifiers());
    }
}
