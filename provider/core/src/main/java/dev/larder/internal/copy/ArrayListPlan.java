package dev.larder.internal.copy;

import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** The commonest container has a plan of its own, which makes no array but the list's. */
final class ArrayListPlan extends Plan {
    private static final Plan FLAT = new PrototypePlan(list -> ((ArrayList<?>) list).clone());

    @Override
    Plan forInstance(Object value, Plans plans) throws IOException {
        return plans.areShareable((ArrayList<?>) value) ? FLAT : this;
    }

    @Override
    void freeze(Object value, Freezer out) throws IOException {
        out.writeCounted(((ArrayList<?>) value).toArray());
    }

    @Override
    Object thaw(Thawer in, int position) throws IOException {
        int count = in.readCount();
        var list = new ArrayList<@Nullable Object>(count);
        for (int i = 0; i < count; i++) {
            list.add(in.read());
        }
        return list;
    }
}
