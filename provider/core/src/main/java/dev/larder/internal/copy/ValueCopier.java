package dev.larder.internal.copy;

import dev.larder.internal.store.Copier;
import java.io.IOException;

/**
 * Store-by-value: every copy equals the result of a serialization round trip through one class loader.
 *
 * <p>What is deeply immutable is shared. Anything else is taken apart once, by the {@link Plan} for each class that it
 * holds, into a {@link Frozen} form from which any number of threads build copies. That form already says which
 * references are shared, so building a copy needs no analysis. Only what no plan covers goes through a real stream.
 */
public final class ValueCopier implements Copier {
    private final ClassResolver classes;
    private final Plans plans;

    /** A copier whose copies are of the classes that {@code loader} gives. */
    public ValueCopier(ClassLoader loader) {
        this(loader, Runtime.version().feature());
    }

    ValueCopier(ClassLoader loader, int javaVersion) {
        classes = new ClassResolver(loader);
        plans = new Plans(classes, javaVersion);
    }

    @Override
    public Object freeze(Object value) {
        return plans.isKnownImmutable(value) ? value : freezeByPlan(value);
    }

    @Override
    public Object thaw(Object stored) {
        return stored instanceof Frozen frozen ? thawFrozen(frozen) : stored;
    }

    @Override
    public Object copy(Object key) {
        return plans.isKnownImmutable(key) ? key : thaw(freezeByPlan(key));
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
            return frozen.thaw(classes);
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
            throw Failures.of("a key or value", e);
        }
    }
}
