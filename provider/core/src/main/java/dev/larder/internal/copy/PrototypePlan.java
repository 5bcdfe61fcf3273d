package dev.larder.internal.copy;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A mutable JDK class with no mutable parts. A private copy is kept, and copied again for each user. */
class PrototypePlan extends Plan {
    static final Plan PRIMITIVE_ARRAY = new PrototypePlan(PrototypePlan::copyArray);

    static final PrototypePlan FLAT_LIST = new PrototypePlan(list -> ((ArrayList<?>) list).clone());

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

    /** Whether the value is an {@code ArrayList} of immutable elements, as the results of queries often are. */
    static boolean isFlatList(Object value, Plans plans) throws IOException {
        if (value.getClass() != ArrayList.class) {
            return false;
        }
        for (Object element : (ArrayList<?>) value) {
            if (!plans.isShareable(element, Plans.SHARING_DEPTH)) {
                return false;
            }
        }
        return true;
    }

    private static Object copyArray(Object array) {
        if (array instanceof byte[] bytes) {
            return bytes.clone();
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** Whether a clone of a sorted or enum collection may keep its keys, and the comparator that it may have. */
    private static boolean canKeep(Object container, Collection<?> keys, Plans plans) throws IOException {
        Object comparator = null;
        if (container instanceof SortedSet<?> set) {
            comparator = set.comparator();
        } else if (container instanceof SortedMap<?, ?> map) {
            comparator = map.comparator();
        } else if (keys.isEmpty()) {
            // Only a key tells which enum it is for, and so whether that is the loader's.
            return false;
        }
        for (Object key : keys) {
            if (!plans.isShareable(key, Plans.SHARING_DEPTH)) {
                return false;
            }
        }
        return plans.isShareable(comparator, Plans.SHARING_DEPTH);
    }

    /** A {@code TreeSet} or {@code EnumSet} of immutable elements. Like a stream, a clone compares nothing. */
    static final class KeySet extends PrototypePlan {
        KeySet(UnaryOperator<Object> copier) {
            super(copier);
        }

        @Override
        boolean accepts(Object value, Plans plans) throws IOException {
            return canKeep(value, (Collection<?>) value, plans);
        }

        @Override
        void freeze(Object value, Freezer out) {
            if (value instanceof EnumSet) {
                out.noteWriteReplace();
            }
            super.freeze(value, out);
        }
    }

    /** A {@code TreeMap} or {@code EnumMap} with immutable keys: a clone without values, and then the values. */
    static final class KeyedMap extends Plan {
        @Override
        boolean accepts(Object value, Plans plans) throws IOException {
            return canKeep(value, ((Map<?, ?>) value).keySet(), plans);
        }

        @Override
        void freeze(Object value, Freezer out) throws IOException {
            Map<?, @Nullable Object> keys = cloneOf(value);
            out.writeAsIs(keys);
            for (Map.Entry<?, @Nullable Object> entry : keys.entrySet()) {
                out.write(entry.setValue(null));
            }
        }

        @Override
        Object thaw(Thawer in, int position) throws IOException {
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
