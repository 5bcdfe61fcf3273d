package dev.larder.internal.copy;

import dev.larder.internal.copy.plan.Planner;
import dev.larder.internal.copy.tape.Failures;
import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Frozen;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.store.Copier;
import java.io.IOException;

/**
 * Store-by-value: every copy equals the result of a serialization round trip, and has the same classes as the original.
 *
 * <p>What is deeply immutable is shared. Anything else is taken apart once, by the {@link Plan} for each class that it
 * holds, into a {@link Frozen} form from which any number of threads build copies. That form already says which
 * references are shared, so building a copy needs no analysis. Only what no plan covers goes through a real stream.
 */
public final class ValueCopier implements Copier {
    private final Plans plans;

    /** A copier that keeps no class alive but those that {@code loader} gives. */
    public ValueCopier(ClassLoader loader) {
        this(loader, Runtime.version().feature());
    }

    ValueCopier(ClassLoader loader, int javaVersion) {
        plans = new Plans(loader, all -> new Planner(all, javaVersion));
    }

    @Override
    public Object freeze(Object value) {
        return plans.isKnownImmutable(value) ? value : freezeByPlan(value);
    }

    @Override
    public Object thaw(Object stored) {
        return stored instanceof Frozen frozen ? thawFrozen(frozen) : stored;
    }

    /** Refuses a key whose copy is not equal to it, such as an array, because no read could find its entry. */
    @Override
    public Object copy(Object key) {
        return plans.isKnownImmutable(key) ? key : copyByPlan(key);
    }

    @SuppressWarnings("ReferenceEquality")
    private Object copyByPlan(Object key) {
        Object copy = thaw(freezeByPlan(key));
        if (copy != key && !key.equals(copy)) {
            throw Failures.unequalKey(key.getClass());
        }
        return copy;
    }

    private Object freezeByPlan(Object value) {
        try {
            Plan plan = plans.of(value.getClass());
            if (plan.isShareable(value, plans, Plans.SHARING_DEPTH)) {
                return value;
            }
            Plan chosen = plan.forInstance(value, plans);
            return chosen instanceof PrototypePlan flat
                    ? new Frozen.Prototype(flat, value)
                    : Freezer.freeze(value, chosen, plans);
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
            throw Failures.of("a " + value.getClass().getTypeName(), e);
        }
    }

    private Object thawFrozen(Frozen frozen) {
        try {
            return frozen.thaw();
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
            throw Failures.of("a key or value", e);
        }
    }
}
