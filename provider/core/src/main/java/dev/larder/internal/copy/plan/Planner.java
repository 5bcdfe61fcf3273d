package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.support.Reflection;
import java.io.Externalizable;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Chooses the plan for a class, by the rules of the Java Object Serialization Specification. */
public final class Planner implements Plans.Chooser {
    /** From this version on, the JVM warns when reflection writes a final field (JEP 500). */
    private static final int GUARDS_FINAL_FIELDS = 26;

    private final Plans plans;
    private final boolean mayWriteFinalFields;

    /** The classes whose plans wait for that of a field's type. A type that holds itself is judged by instance. */
    private final Set<Class<?>> underWay = new HashSet<>();

    public Planner(Plans plans, int javaVersion) {
        this.plans = plans;
        mayWriteFinalFields = javaVersion < GUARDS_FINAL_FIELDS;
    }

    @Override
    public Plan plan(Class<?> type) {
        underWay.add(type);
        try {
            return choose(type);
        } finally {
            underWay.remove(type);
        }
    }

    /** Whether a field or an array element of this declared type can hold nothing mutable. */
    private boolean holdsOnlyImmutables(Class<?> type) {
        if (type.isPrimitive()) {
            return true;
        }
        boolean exact = type.isEnum() || Modifier.isFinal(type.getModifiers());
        try {
            return exact && !type.isArray() && !underWay.contains(type) && plans.of(type, this).sharesAll;
        } catch (LinkageError unusable) {
            // A field of such a type may always be null, and a stream would then never look at the type.
            return false;
        }
    }

    private Plan choose(Class<?> type) {
        if (type.isArray()) {
            return holdsOnlyImmutables(type.getComponentType()) ? PrototypePlan.FLAT_ARRAY : new ArrayPlan(type);
        }
        if (Enum.class.isAssignableFrom(type)) {
            return StreamPlan.SHARED;
        }
        if (Reflection.isJdk(type)) {
            return JdkPlans.of(type);
        }
        if (!Serializable.class.isAssignableFrom(type) || type.isHidden() || Proxy.isProxyClass(type)) {
            return StreamPlan.SERIALIZED;
        }
        Plan plan = type.isRecord() ? forRecord(type) : forClass(type);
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

    private Plan forRecord(Class<?> type) {
        SerialFields fields = SerialFields.declaredBy(type);
        return fields == null
                ? StreamPlan.SERIALIZED
                : RecordPlan.of(type, SerialFields.concat(type, List.of(fields), this::holdsOnlyImmutables));
    }

    private Plan forClass(Class<?> type) {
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
            if (found.hasHooks() && Reflection.isJdk(level)) {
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
                type, levels.stream().map(HookedPlan.Level::fields).toList(), this::holdsOnlyImmutables);
        boolean writable = mayWriteFinalFields || !all.hasFinalField();
        if (levels.stream().anyMatch(HookedPlan.Level::hasHooks)) {
            return writable ? new HookedPlan(constructor, levels) : StreamPlan.SERIALIZED;
        }
        return new ObjectPlan(constructor, all, writable);
    }
}
