package dev.larder.internal.copy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The plans of one copier. They hold no class loader alive that the copier's own loader does not. */
final class Plans {
    /** How deep the first look for immutability goes. It keeps no record of what it saw, so it must stay shallow. */
    static final int SHARING_DEPTH = 3;

    private final ClassResolver classes;
    private final int javaVersion;
    private final PlanTable visible = new PlanTable();

    /** Guarded by itself. A plan refers to its class, so it is weak too; the tapes that use it keep it. */
    private final Map<Class<?>, WeakReference<Plan>> others = new WeakHashMap<>();

    Plans(ClassResolver classes, int javaVersion) {
        this.classes = classes;
        this.javaVersion = javaVersion;
    }

    /** Whether the value's class is already known to have only deeply immutable instances. */
    boolean isKnownImmutable(Object value) {
        return isCommonImmutable(value) || sharesAll(value.getClass());
    }

    /** The immutable classes that are worth a compare before a plan is looked up. */
    static boolean isCommonImmutable(Object value) {
        return value instanceof String || value instanceof Long || value instanceof Integer || value instanceof UUID;
    }

    private boolean sharesAll(Class<?> type) {
        Plan plan = visible.get(type);
        return plan != null && plan.sharesAll;
    }

    Plan of(Class<?> type) {
        Plan plan = visible.get(type);
        return plan != null ? plan : of(type, new Planner(this, javaVersion));
    }

    boolean isShareable(@Nullable Object value, int depth) throws IOException {
        return value == null || isCommonImmutable(value) || of(value.getClass()).isShareable(value, this, depth);
    }

    /** Most elements cost one compare: with the two immutable classes last seen, as a map has keys and values. */
    boolean areShareable(@Nullable Object[] elements) throws IOException {
        Class<?> last = String.class;
        Class<?> beforeLast = String.class;
        for (int i = 0; (i = skip(elements, i, last, beforeLast)) < elements.length; i++) {
            Object element = Objects.requireNonNull(elements[i]);
            Plan plan = of(element.getClass());
            if (plan.sharesAll) {
                beforeLast = last;
                last = element.getClass();
            } else if (!plan.isShareable(element, this, SHARING_DEPTH)) {
                return false;
            }
        }
        return true;
    }

    /** Takes an {@code ArrayList}. One of a single immutable class is read in place, and most others fail at once. */
    boolean areShareable(List<?> list) throws IOException {
        Object first = list.isEmpty() ? null : list.get(0);
        if (!isShareable(first, SHARING_DEPTH)) {
            return false;
        }
        return holdsOnly(list, first != null && isKnownImmutable(first) ? first.getClass() : String.class)
                || areShareable(list.toArray());
    }

    /** The loops that call nothing stand alone, so that the JIT unrolls them. */
    private static int skip(@Nullable Object[] elements, int start, Class<?> one, Class<?> other) {
        for (int i = start; i < elements.length; i++) {
            Object element = elements[i];
            if (element != null && element.getClass() != one && element.getClass() != other) {
                return i;
            }
        }
        return elements.length;
    }

    private static boolean holdsOnly(List<?> list, Class<?> type) {
        for (int i = 0; i < list.size(); i++) {
            Object element = list.get(i);
            if (element != null && element.getClass() != type) {
                return false;
            }
        }
        return true;
    }

    /** Whether copies are of this very class, and not of the loader's class of the same name. */
    boolean isKept(Class<?> type) {
        return classes.resolve(type) == type;
    }

    /** The planner is used if the class has no plan yet. */
    Plan of(Class<?> type, Planner planner) {
        Plan plan = visible.get(type);
        if (plan == null) {
            synchronized (others) {
                WeakReference<Plan> known = others.get(type);
                plan = known == null ? null : known.get();
            }
        }
        return plan != null ? plan : make(type, planner);
    }

    private Plan make(Class<?> type, Planner planner) {
        Plan plan = isKept(type) ? planner.plan(type) : StreamPlan.SERIALIZED;
        if (classes.isVisible(type)) {
            visible.putIfAbsent(type, plan);
        } else {
            synchronized (others) {
                others.put(type, new WeakReference<>(plan));
            }
        }
        return plan;
    }
}
