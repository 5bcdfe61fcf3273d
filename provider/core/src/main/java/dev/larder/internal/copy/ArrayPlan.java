package dev.larder.internal.copy;

import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An array whose type lets it hold mutable objects. */
final class ArrayPlan extends Plan {
    private final Class<?> componentType;

    ArrayPlan(Class<?> type) {
        componentType = type.getComponentType();
    }

    @Override
    Plan forInstance(Object value, Plans plans) throws IOException {
        return plans.areShareable((Object[]) value) ? PrototypePlan.FLAT_ARRAY : this;
    }

    @Override
    boolean allowsCycles() {
        return true;
    }

    @Override
    void freeze(Object value, Freezer out) throws IOException {
        out.writeCounted((Object[]) value);
    }

    @Override
    Object thaw(Thawer in, int position) throws IOException {
        @Nullable Object[] copy = (Object[]) Array.newInstance(componentType, in.readCount());
        in.announce(position, copy);
        in.fill(copy);
        return copy;
    }
}
