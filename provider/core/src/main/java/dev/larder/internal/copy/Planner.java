package dev.larder.internal.copy;

import java.io.Externalizable;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** Chooses the plan for a class, by the rules of the Java Object Serialization Specification. */
final class Planner {
    /** From this version on, the JVM warns when reflection writes a final field (JEP 500). */
    private static final int GUARDS_FINAL_FIELDS = 26;

    private Planner() {}

    static Plan plan(Class<?> type, int javaVersion) {
        if (type.isArray()) {
            return type.getComponentType().isPrimitive() ? PrototypePlan.PRIMITIVE_ARRAY : new ArrayPlan(type);
        }
        if (Enum.class.isAssignableFrom(type)) {
            return StreamPlan.SHARED;
        }
        if (ClassResolver.isJdk(type)) {
            return JdkPlans.of(type);
        }
        if (!Serializable.class.isAssignableFrom(type) || type.isHidden() || Proxy.isProxyClass(type)) {
            return StreamPlan.SERIALIZED;
        }
        Plan plan = type.isRecord() ? RecordPlan.of(type) : forClass(type, javaVersion < GUARDS_FINAL_FIELDS);
        return plan == StreamPlan.SERIALIZED ? plan : withSubstitution(type, plan);
    }

    private static Plan withSubstitution(Class<?> type, Plan contents) {
        MethodHandle readResolve = SerialHooks.readResolve(type);
        MethodHandle writeReplace = SerialHooks.writeReplace(type);
        if (readResolve == null && writeReplace == null) {
            return contents;
        }
        return new SubstitutingPlan(contents, writeReplace, readResolve);
    }

    private static Plan forClass(Class<?> type, boolean mayWriteFinalFields) {
        if (Externalizable.class.isAssignableFrom(type)) {
            Constructor<?> constructor = SerialHooks.externalizationConstructor(type);
            return constructor == null ? new Plan.Unreadable(type) : new HookedPlan.External(constructor);
        }
        List<HookedPlan.Level> levels = new ArrayList<>();
        for (Class<?> level = type; Serializable.class.isAssignableFrom(level); level = level.getSuperclass()) {
            SerialFields fields = SerialFields.declaredBy(level);
            if (fields == null) {
                return StreamPlan.SERIALIZED;
            }
            var found = new HookedPlan.Level(fields, SerialHooks.writeObject(level), SerialHooks.readObject(level));
            if (found.hasHooks() && ClassResolver.isJdk(level)) {
                // The JDK's own hooks reach into the stream's private state.
                return StreamPlan.SERIALIZED;
            }
            levels.add(0, found);
        }
        Constructor<?> constructor = SerialHooks.serializationConstructor(type);
        if (constructor == null) {
            return new Plan.Unreadable(type);
        }
        SerialFields all = SerialFields.concat(
                type, levels.stream().map(HookedPlan.Level::fields).toList());
        boolean writable = mayWriteFinalFields || !all.hasFinalField();
        if (levels.stream().anyMatch(HookedPlan.Level::hasHooks)) {
            return writable ? new HookedPlan(constructor, levels) : StreamPlan.SERIALIZED;
        }
        return new ObjectPlan(constructor, all, writable);
    }
}
