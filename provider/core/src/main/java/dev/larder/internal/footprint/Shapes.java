package dev.larder.internal.footprint;

import dev.larder.internal.support.Reflection;
import java.io.ObjectStreamClass;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * What a {@link HeapWalk} needs to know of each class.
 *
 * <p>Invariant: the facts are kept on the class they describe, in objects of JDK classes only. An object of one of
 * Larder's classes, kept on a JDK class, would hold Larder's class loader for ever.
 */
final class Shapes {
    /** How to find what an instance holds, besides through its open fields. */
    enum Kind {
        /** It holds nothing else. */
        PLAIN,
        /** Through {@link ClosedFields}. */
        CLOSED,
        /** As {@link #CLOSED}, but some of its fields cannot be read at all. */
        OPAQUE,
        /** It belongs to a class rather than to any value, and counts for nothing. */
        SHARED,
        /** It counts for nothing too, although a value might be its only owner. */
        FOREIGN,
        /** A session, a pool or the like, which leads to much of the application. Only its own buffers count. */
        SERVICE,
        /** Through its iterator. */
        CONTAINER,
        /** See {@link JdkContents#measure}. */
        JDK
    }

    private static final Kind[] KINDS = Kind.values();
    private static final Set<String> ITERATING = Set.of("size", "get", "iterator", "listIterator", "entrySet");

    private static final ClassValue<Field[]> OPEN = new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
            return references(type).filter(Shapes::isOpen).toArray(Field[]::new);
        }
    };

    private static final ClassValue<Object> CLOSED = new ClassValue<>() {
        @Override
        protected Object computeValue(Class<?> type) {
            return ClosedFields.locate(
                    closed(type).filter(ClosedFields::canRead).toList());
        }
    };

    private static final ClassValue<Integer> SUMMARY = new ClassValue<>() {
        @Override
        @SuppressWarnings("EnumOrdinal")
        protected Integer computeValue(Class<?> type) {
            long fieldBytes = 0;
            for (Field field : Reflection.instanceFields(type)) {
                fieldBytes += HeapLayout.slot(field.getType());
            }
            return (int) HeapLayout.object(fieldBytes) << Byte.SIZE
                    | classify(type).ordinal();
        }
    };

    private Shapes() {}

    /** The fields that hold references, and that reflection can read. */
    static Field[] openFields(Class<?> type) {
        return OPEN.get(type);
    }

    /** For {@link ClosedFields#read}. */
    static Object closedFields(Class<?> type) {
        return CLOSED.get(type);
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

    private static Stream<Field> references(Class<?> type) {
        return Reflection.instanceFields(type).stream()
                .filter(field -> !field.getType().isPrimitive());
    }

    private static Stream<Field> closed(Class<?> type) {
        return references(type).filter(field -> !isOpen(field));
    }

    /** The JDK's fields count as closed even if a flag has opened them, so that nothing is counted twice. */
    private static boolean isOpen(Field field) {
        return !Reflection.isJdk(field.getDeclaringClass()) && field.trySetAccessible();
    }

    private static Kind classify(Class<?> type) {
        if (isAny(type, List.of(Class.class, Module.class, ObjectStreamClass.class, Uncounted.class))) {
            return Kind.SHARED;
        }
        if (isAny(type, List.of(ClassLoader.class, Thread.class, ThreadGroup.class, Reference.class))) {
            return Kind.FOREIGN;
        }
        if (JdkContents.isMeasured(type)) {
            return Kind.JDK;
        }
        if (isSafeToIterate(type)) {
            return Kind.CONTAINER;
        }
        if (!Reflection.isJdk(type) && isAny(type, List.of(AutoCloseable.class, Executor.class))) {
            return Kind.SERVICE;
        }
        if (closed(type).findAny().isEmpty()) {
            return Kind.PLAIN;
        }
        return closed(type).allMatch(ClosedFields::canRead) ? Kind.CLOSED : Kind.OPAQUE;
    }

    private static boolean isAny(Class<?> type, List<Class<?>> supertypes) {
        return supertypes.stream().anyMatch(supertype -> supertype.isAssignableFrom(type));
    }

    /** Whether iterating runs none but the JDK's code, which loads nothing lazily. */
    private static boolean isSafeToIterate(Class<?> type) {
        Class<?> base = type;
        while (!Reflection.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (!JdkContents.SELF_CONTAINED.contains(base)) {
            return false;
        }
        for (Class<?> level = type; level != base; level = level.getSuperclass()) {
            for (Method method : level.getDeclaredMethods()) {
                boolean unused = method.getName().equals("get") && Map.class.isAssignableFrom(base);
                if (!unused && ITERATING.contains(method.getName())) {
                    return false;
                }
            }
        }
        return true;
    }
}
