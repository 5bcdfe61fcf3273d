package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.copy.tape.Thawer;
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
    public Plan forInstance(Object value, Plans plans) throws IOException {
        return plans.areShareable((Object[]) value) ? PrototypePlan.FLAT_ARRAY : this;
    }

    @Override
    public boolean allowsCycles() {
        return true;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        out.writeCounted((Object[]) value);
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        @Nullable Object[] copy = (Object[]) Array.newInstance(componentType, in.readCount());
        in.announce(position, copy);
        in.fill(copy);
        return copy;
    }
}
