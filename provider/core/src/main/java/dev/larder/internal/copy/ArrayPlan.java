package dev.larder.internal.copy;

import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An array of references. */
final class ArrayPlan extends Plan {
    private final Class<?> componentType;

    ArrayPlan(Class<?> type) {
        componentType = type.getComponentType();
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
