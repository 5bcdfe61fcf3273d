package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.PrototypePlan;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Containers that order their keys by a comparator or an enum. With immutable keys they are cloned, which like a stream
 * keeps the order as it is. With any others they are serialized.
 */
final class OrderedPlans {
    private OrderedPlans() {}

    /** Whether a clone may keep the container's keys, and the comparator that it may have. */
    private static boolean canKeep(Object container, Collection<?> keys, Plans plans) throws IOException {
        Object comparator = null;
        if (container instanceof SortedSet<?> set) {
            comparator = set.comparator();
        } else if (container instanceof SortedMap<?, ?> map) {
            comparator = map.comparator();
        } else if (container instanceof PriorityQueue<?> queue) {
            comparator = queue.comparator();
        }
        return plans.isShareable(comparator, Plans.SHARING_DEPTH) && plans.areShareable(keys.toArray());
    }

    /** A {@code TreeSet}, {@code EnumSet} or {@code PriorityQueue}. */
    static final class Keys extends PrototypePlan {
        Keys(UnaryOperator<Object> copier) {
            super(copier);
        }

        @Override
        public Plan forInstance(Object value, Plans plans) throws IOException {
            return canKeep(value, (Collection<?>) value, plans) ? this : StreamPlan.SERIALIZED;
        }

        @Override
        public void freeze(Object value, Freezer out) {
            if (value instanceof EnumSet) {
                out.noteWriteReplace();
            }
            super.freeze(value, out);
        }
    }

    /** A {@code TreeMap} or {@code EnumMap}. Mutable values are written after a clone that lacks them. */
    static final class KeysAndValues extends Plan {
        private static final Plan FLAT = new PrototypePlan(KeysAndValues::cloneOf);

        @Override
        public Plan forInstance(Object value, Plans plans) throws IOException {
            var map = (Map<?, ?>) value;
            if (!canKeep(map, map.keySet(), plans)) {
                return StreamPlan.SERIALIZED;
            }
            return plans.areShareable(map.values().toArray()) ? FLAT : this;
        }

        @Override
        public void freeze(Object value, Freezer out) throws IOException {
            Map<?, @Nullable Object> keys = cloneOf(value);
            out.writeAsIs(keys);
            for (Map.Entry<?, @Nullable Object> entry : keys.entrySet()) {
                out.write(entry.setValue(null));
            }
        }

        @Override
        public Object thaw(Thawer in, int position) throws IOException {
            Map<?, @Nullable Object> copy = cloneOf(in.readAsIs());
            for (Map.Entry<?, @Nullable Object> entry : copy.entrySet()) {
                entry.setValue(in.read());
            }
            return copy;
        }

        @SuppressWarnings("unchecked")
        private static Map<?, @Nullable Object> cloneOf(Object map) {
            return (Map<?, @Nullable Object>)
                    (map instanceof TreeMap<?, ?> tree ? tree.clone() : ((EnumMap<?, ?>) map).clone());
        }
    }
}
