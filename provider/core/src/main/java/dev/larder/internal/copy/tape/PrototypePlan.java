package dev.larder.internal.copy.tape;

import java.lang.reflect.Array;
import java.util.function.UnaryOperator;

/** A mutable JDK object with no mutable parts. A private copy is kept, and copied again for each user. */
public class PrototypePlan extends Plan {
    public static final Plan FLAT_ARRAY = new PrototypePlan(PrototypePlan::copyArray);

    private final UnaryOperator<Object> copier;

    public PrototypePlan(UnaryOperator<Object> copier) {
        this.copier = copier;
    }

    final Object copy(Object value) {
        return copier.apply(value);
    }

    @Override
    public void freeze(Object value, Freezer out) {
        out.writeAsIs(copy(value));
    }

    @Override
    public final Object thaw(Thawer in, int position) {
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
