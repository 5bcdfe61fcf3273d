package dev.larder.internal.footprint;

import dev.larder.internal.support.Reflection;
import java.io.Externalizable;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/**
 * What a {@link HeapWalk} needs to know of each class.
 *
 * <p>Invariant: the facts are kept on the class they describe, in objects of JDK classes only. An object of one of
 * Larder's classes, kept on a JDK class, would hold Larder's class loader for ever.
 */
final class Shapes {
    /** How to find what an instance holds, besides through its open fields. */
    enum Kind {
        /** It holds nothing else that can be found. */
        PLAIN,
        /** It belongs to the JVM rather than to any value, and counts for nothing. */
        SHARED,
        /** A session, a pool or the like, which leads to much of the application. Only its own buffers count. */
        SERVICE,
        COLLECTION,
        MAP,
        /** Its fields are closed, but {@link FieldPeek} shows them. */
        PEEKED,
        /** See {@link JdkContents}. */
        JDK
    }

    private static final Kind[] KINDS = Kind.values();

    /** A guess at what lies behind a closed field of a user's class. */
    private static final int CLOSED_FIELD = 64;

    private static final ClassValue<Field[]> REFERENCES = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            List<Field> open = new ArrayList<>();
            for (Field field : Reflection.instanceFields(type)) {
                if (!field.getType().isPrimitive() && isOpen(field)) {
                    open.add(field);
                }
            }
            return open.toArray(new Field[0]);
        }
    };

    private static final ClassValue<Integer> SUMMARY = new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
            long fieldBytes = 0;
            int closed = 0;
            for (Field field : Reflection.instanceFields(type)) {
                fieldBytes += HeapLayout.slot(field.getType());
                if (!field.getType().isPrimitive() && !Reflection.isJdk(field.getDeclaringClass())) {
                    closed += isOpen(field) ? 0 : 1;
                }
            }
            Kind kind = classify(type, closed > 0);
            long bytes = HeapLayout.object(fieldBytes) + (kind == Kind.PEEKED ? 0 : (long) closed * CLOSED_FIELD);
            return (int) bytes << Byte.SIZE | ordinalOf(kind);
        }
    };

    private Shapes() {}

    /** The fields that hold references and can be read. */
    static Field[] references(Class<?> type) {
        return REFERENCES.get(type);
    }

    /** An instance's {@link #kind} and {@link #ownBytes} in one number, which takes one look-up. */
    static int summary(Class<?> type) {
        return SUMMARY.get(type);
    }

    static Kind kind(int summary) {
        return KINDS[summary & 0xff];
    }

    static int ownBytes(int summary) {
        return summary >>> Byte.SIZE;
    }

    /** The JDK's fields count as closed even if a flag has opened them, so that nothing is counted twice. */
    private static boolean isOpen(Field field) {
        return !Reflection.isJdk(field.getDeclaringClass()) && field.trySetAccessible();
    }

    @SuppressWarnings("EnumOrdinal")
    private static int ordinalOf(Kind kind) {
        return kind.ordinal();
    }

    private static Kind classify(Class<?> type, boolean hasClosedFields) {
        for (Class<?> shared : List.of(
                Class.class,
                ClassLoader.class,
                Module.class,
                Thread.class,
                ThreadGroup.class,
                Reference.class,
                ObjectStreamClass.class,
                Uncounted.class)) {
            if (shared.isAssignableFrom(type)) {
                return Kind.SHARED;
            }
        }
        if (type.getName().equals("java.util.CollSer")) {
            // What a peek shows in place of a List.of and its kin.
            return Kind.PEEKED;
        }
        Class<?> base = type;
        while (!Reflection.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (Collection.class.isAssignableFrom(base) || Map.class.isAssignableFrom(base)) {
            return classifyContainer(type, base);
        }
        if (base == type || JdkContents.isSafeInSubclass(base)) {
            return JdkContents.mayHoldMore(type) ? Kind.JDK : Kind.PLAIN;
        }
        if (AutoCloseable.class.isAssignableFrom(type) || Executor.class.isAssignableFrom(type)) {
            return Kind.SERVICE;
        }
        boolean peekable = hasClosedFields
                && Serializable.class.isAssignableFrom(type)
                && !Externalizable.class.isAssignableFrom(type)
                && !declaresAny(type, Set.of("writeObject", "writeReplace"));
        return peekable ? Kind.PEEKED : Kind.PLAIN;
    }

    /** A container is iterated only if that runs none but the JDK's code, which loads nothing lazily. */
    private static Kind classifyContainer(Class<?> type, Class<?> base) {
        String name = base.getName();
        if (name.startsWith("java.util.Collections$") && !name.contains("$Singleton") && !name.contains("$Empty")) {
            return Serializable.class.isAssignableFrom(type) ? Kind.PEEKED : Kind.PLAIN;
        }
        boolean delegates = !name.startsWith("java.util.")
                || Modifier.isAbstract(base.getModifiers())
                || name.startsWith("java.util.Abstract")
                || name.startsWith("java.util.ReverseOrder")
                || name.startsWith("java.util.Sequenced");
        boolean isMap = Map.class.isAssignableFrom(base);
        Set<String> used = isMap ? Set.of("size", "entrySet") : Set.of("size", "iterator", "listIterator", "get");
        if (delegates || declaresAny(type, used)) {
            return Kind.PLAIN;
        }
        return isMap ? Kind.MAP : Kind.COLLECTION;
    }

    /** Whether any part of the class outside the JDK declares a method of one of these names. */
    private static boolean declaresAny(Class<?> type, Set<String> names) {
        for (Class<?> level = type; !Reflection.isJdk(level); level = level.getSuperclass()) {
            for (Method method : level.getDeclaredMethods()) {
                if (names.contains(method.getName())) {
                    return true;
                }
            }
        }
        return false;
    }
}
