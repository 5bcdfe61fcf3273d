package dev.larder.internal.copy.tape;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The plans of one copier. They hold no class loader alive that the copier's own loader does not. */
public final class Plans {
    /** How deep the first look for immutability goes. It keeps no record of what it saw, so it must stay shallow. */
    public static final int SHARING_DEPTH = 3;

    /** Chooses the plan for a class. It serves one thread, for one class and the types of its fields. */
    public interface Chooser {
        Plan plan(Class<?> type);
    }

    private final ClassLoader loader;
    private final Function<Plans, Chooser> choosers;

    /** For the classes that the loader gives, which live as long as it does. */
    private final PlanTable visible = new PlanTable();

    /** Guarded by itself. A plan refers to its class, so it is weak too; the tapes that use it keep it. */
    private final Map<Class<?>, WeakReference<Plan>> others = new WeakHashMap<>();

    public Plans(ClassLoader loader, Function<Plans, Chooser> choosers) {
        this.loader = loader;
        this.choosers = choosers;
    }

    /** Whether the value's class is already known to have only deeply immutable instances. */
    public boolean isKnownImmutable(Object value) {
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

    public Plan of(Class<?> type) {
        Plan plan = visible.get(type);
        return plan != null ? plan : of(type, choosers.apply(this));
    }

    public boolean isShareable(@Nullable Object value, int depth) throws IOException {
        return value == null || isCommonImmutable(value) || of(value.getClass()).isShareable(value, this, depth);
    }

    /** Most elements cost one compare: with the two immutable classes last seen, as a map has keys and values. */
    public boolean areShareable(@Nullable Object[] elements) throws IOException {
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
    public boolean areShareable(List<?> list) throws IOException {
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

    /** The chooser is used if the class has no plan yet. */
    public Plan of(Class<?> type, Chooser chooser) {
        Plan plan = visible.get(type);
        if (plan == null) {
            synchronized (others) {
                WeakReference<Plan> known = others.get(type);
                plan = known == null ? null : known.get();
            }
        }
        return plan != null ? plan : make(type, chooser);
    }

    private Plan make(Class<?> type, Chooser chooser) {
        Plan plan = chooser.plan(type);
        if (isVisible(type)) {
            visible.putIfAbsent(type, plan);
        } else {
            synchronized (others) {
                others.put(type, new WeakReference<>(plan));
            }
        }
        return plan;
    }

    private boolean isVisible(Class<?> type) {
        try {
            return type.getClassLoader() == null || Class.forName(type.getName(), false, loader) == type;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }
}
