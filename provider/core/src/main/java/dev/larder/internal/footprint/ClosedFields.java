package dev.larder.internal.footprint;

import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads fields that reflection may not, such as the list behind a JDK wrapper. It calls no method of their object, so
 * it takes no monitor and runs none of the application's code.
 *
 * <p>Up to JDK 23 that takes {@code sun.misc.Unsafe}. Later releases warn of its use, and instead let
 * {@code ReflectionFactory} hand over the fields that serialization writes by default. The JDK exports both classes for
 * libraries, but javac warns of them, so they are called by name.
 */
final class ClosedFields {
    private static final boolean BY_OFFSET = Runtime.version().feature() < 24;

    private static final MethodHandle LOCATE = BY_OFFSET
            ? unsafe("objectFieldOffset", long.class, Field.class)
            : reflectionFactory("defaultWriteObjectForSerialization", MethodHandle.class, Class.class);

    private static final @Nullable MethodHandle READ =
            BY_OFFSET ? unsafe("getObjectVolatile", Object.class, Object.class, long.class) : null;

    private ClosedFields() {}

    /**
     * Whether the field can be read, and holds a part of its object. Those that serialization leaves out mostly lead to
     * the JDK's caches and services, unless they hold a buffer or belong to a collection.
     */
    static boolean canRead(Field field) {
        Class<?> owner = field.getDeclaringClass();
        if (owner.isRecord() || owner.isHidden()) {
            return false;
        }
        if (Serializable.class.isAssignableFrom(owner) && !Modifier.isTransient(field.getModifiers())) {
            return true;
        }
        Class<?> type = field.getType();
        return BY_OFFSET
                && ((type.isArray() && type.getComponentType().isPrimitive())
                        || CharSequence.class.isAssignableFrom(type)
                        || Collection.class.isAssignableFrom(owner.getNestHost())
                        || Map.class.isAssignableFrom(owner.getNestHost()));
    }

    /** What {@link #read} needs for these fields: their offsets, or a handle for each class that declares some. */
    static Object locate(List<Field> fields) {
        return BY_OFFSET
                ? fields.stream().mapToLong(field -> (Long) call(LOCATE, field)).toArray()
                : fields.stream()
                        .map(Field::getDeclaringClass)
                        .distinct()
                        .map(owner -> (MethodHandle) call(LOCATE, owner))
                        .filter(Objects::nonNull)
                        .toArray(MethodHandle[]::new);
    }

    static void read(Object object, Object located, Consumer<@Nullable Object> values) {
        try {
            if (READ != null) {
                for (long offset : (long[]) located) {
                    values.accept((Object) READ.invokeExact(object, offset));
                }
            } else {
                for (MethodHandle writeFields : (MethodHandle[]) located) {
                    writeFields.invoke(object, (ObjectOutputStream) new FieldSink(values));
                }
            }
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    private static Object call(MethodHandle method, Object argument) {
        try {
            return method.invoke(argument);
        } catch (Throwable failure) {
            throw unchecked(failure);
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return new IllegalStateException(failure);
    }

    private static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
        try {
            Field instance = jdkClass("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            return MethodHandles.lookup().bind(instance.get(null), name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    private static MethodHandle reflectionFactory(String name, Class<?> result, Class<?> parameter) {
        try {
            Object factory = jdkClass("sun.reflect.ReflectionFactory")
                    .getMethod("getReflectionFactory")
                    .invoke(null);
            return MethodHandles.lookup().bind(factory, name, MethodType.methodType(result, parameter));
        } catch (ReflectiveOperationException failure) {
            throw unchecked(failure);
        }
    }

    private static Class<?> jdkClass(String name) throws ClassNotFoundException {
        return Class.forName(name, true, ClassLoader.getPlatformClassLoader());
    }

    /** A stream that writes nothing, and passes on the references that it is given as fields. */
    private static final class FieldSink extends ObjectOutputStream {
        private final Consumer<@Nullable Object> values;

        FieldSink(Consumer<@Nullable Object> values) throws IOException {
            this.values = values;
        }

        @Override
        public void writeFields() {}

        @Override
        public PutField putFields() {
            return new PutField() {
                @Override
                public void put(String name, @Nullable Object value) {
                    values.accept(value);
                }

                @Override
                public void put(String name, boolean value) {}

                @Override
                public void put(String name, byte value) {}

                @Override
                public void put(String name, char value) {}

                @Override
                public void put(String name, short value) {}

                @Override
                public void put(String name, int value) {}

                @Override
                public void put(String name, long value) {}

                @Override
                public void put(String name, float value) {}

                @Override
                public void put(String name, double value) {}

                @Override
                @SuppressWarnings({"deprecation", "removal"}) // Abstract, and never called.
                public void write(ObjectOutput out) {}
            };
        }
    }
}
