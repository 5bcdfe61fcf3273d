package dev.larder.internal.copy;

import java.lang.reflect.Array;
import java.util.function.UnaryOperator;

/** A mutable JDK object with no mutable parts. A private copy is kept, and copied again for each user. */
class PrototypePlan extends Plan {
    static final Plan FLAT_ARRAY = new PrototypePlan(PrototypePlan::copyArray);

    private final UnaryOperator<Object> copier;

    PrototypePlan(UnaryOperator<Object> copier) {
        this.copier = copier;
    }

    final Object copy(Object value) {
        return copier.apply(value);
    }

    @Override
    void freeze(Object value, Freezer out) {
        out.writeAsIs(copy(value));
    }

    @Override
    final Object thaw(Thawer in, int position) {
        return copy(in.readAsIs());
    }

    private static Object copyArray(Object array) {
        if (array instanceof byte[] bytes) {
            return bytes.clone();
        }
        if (array instanceof Object[] references) {
            return references.clone();
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }
}
