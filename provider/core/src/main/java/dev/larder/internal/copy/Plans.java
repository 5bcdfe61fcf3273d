package dev.larder.internal.copy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The plans of one copier. They hold no class loader alive that the copier's own loader does not. */
final class Plans {
    /** How deep the first look for immutability goes. It keeps no record of what it saw, so it must stay shallow. */
    static final int SHARING_DEPTH = 3;

    private final ClassResolver classes;
    private final int javaVersion;
    private final ConcurrentHashMap<Class<?>, Plan> visible = new ConcurrentHashMap<>();

    /** Guarded by itself. A plan refers to its class, so it is weak too; the tapes that use it keep it. */
    private final Map<Class<?>, WeakReference<Plan>> others = new WeakHashMap<>();

    Plans(ClassResolver classes, int javaVersion) {
        this.classes = classes;
        this.javaVersion = javaVersion;
    }

    /** The immutable classes that are worth a compare before a plan is looked up. */
    static boolean isCommonImmutable(Object value) {
        return value instanceof String || value instanceof Long || value instanceof Integer || value instanceof UUID;
    }

    Plan of(Class<?> type) {
        Plan plan = visible.get(type);
        return plan != null ? plan : findOrMake(type);
    }

    boolean isShareable(@Nullable Object value, int depth) throws IOException {
        return value == null || isCommonImmutable(value) || of(value.getClass()).isShareable(value, this, depth);
    }

    /** Whether copies are of this very class, and not of the loader's class of the same name. */
    boolean isKept(Class<?> type) {
        return classes.resolve(type) == type;
    }

    private Plan findOrMake(Class<?> type) {
        synchronized (others) {
            WeakReference<Plan> known = others.get(type);
            Plan plan = known == null ? null : known.get();
            if (plan != null) {
                return plan;
            }
        }
        Plan plan = isKept(type) ? Planner.plan(type, javaVersion) : StreamPlan.SERIALIZED;
        if (classes.isVisible(type)) {
            visible.put(type, plan);
        } else {
            synchronized (others) {
                others.put(type, new WeakReference<>(plan));
            }
        }
        return plan;
    }
}
