package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** The commonest container has a plan of its own, which makes no array but the list's. */
final class ArrayListPlan extends Plan {
    private static final Plan FLAT = new PrototypePlan(list -> ((ArrayList<?>) list).clone());

    @Override
    public Plan forInstance(Object value, Plans plans) throws IOException {
        return plans.areShareable((ArrayList<?>) value) ? FLAT : this;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        out.writeCounted(((ArrayList<?>) value).toArray());
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        int count = in.readCount();
        var list = new ArrayList<@Nullable Object>(count);
        for (int i = 0; i < count; i++) {
            list.add(in.read());
        }
        return list;
    }
}
