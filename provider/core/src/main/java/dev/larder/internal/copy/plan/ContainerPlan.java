package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A JDK collection or map, which is taken apart and built through its public methods. Its parts are read once, into an
 * array, so what is checked is what is stored even if another thread changes a concurrent container.
 */
class ContainerPlan extends Plan {
    /** Builds a container. It must neither keep nor change the array, which may be the stored one. */
    interface Builder {
        Object build(@Nullable Object[] parts);
    }

    private final boolean immutable;
    private final Function<Object, @Nullable Object[]> parts;
    private final Builder builder;
    private final boolean streamOrder;

    private ContainerPlan(boolean immutable, Function<Object, @Nullable Object[]> parts, Builder builder) {
        this(immutable, parts, builder, true);
    }

    private ContainerPlan(
            boolean immutable, Function<Object, @Nullable Object[]> parts, Builder builder, boolean streamOrder) {
        this.streamOrder = streamOrder;
        this.immutable = immutable;
        this.parts = parts;
        this.builder = builder;
    }

    static Plan collection(IntFunction<Collection<@Nullable Object>> forSize) {
        return collection(false, elements -> {
            Collection<@Nullable Object> collection = forSize.apply(elements.length);
            Collections.addAll(collection, elements);
            return collection;
        });
    }

    static ContainerPlan collection(boolean immutable, Builder builder) {
        return new ContainerPlan(immutable, ContainerPlan::elements, builder);
    }

    static ContainerPlan map(IntFunction<Map<@Nullable Object, @Nullable Object>> forSize) {
        return new ContainerPlan(
                false, map -> MapParts.of(map, 0), parts -> fill(forSize.apply(parts.length / 2), parts));
    }

    static ContainerPlan immutableMap(Builder builder) {
        return new ContainerPlan(true, map -> MapParts.of(map, 0), builder);
    }

    /** The last part says whether the map is in access order. */
    static Plan linkedHashMap() {
        return new ContainerPlan(
                false,
                map -> {
                    @Nullable Object[] parts = MapParts.of(map, 1);
                    parts[parts.length - 1] = isAccessOrdered(map);
                    return parts;
                },
                parts -> fill(
                        new LinkedHashMap<@Nullable Object, @Nullable Object>(
                                capacity(parts.length / 2), 0.75f, lastFlag(parts)),
                        parts));
    }

    /** For a class that gives its parts to a stream in another order than to an iterator. */
    final Plan inOwnOrder() {
        return new ContainerPlan(immutable, parts, builder, false);
    }

    /** The capacity that a hash table reaches by growing to this size. */
    static int capacity(int size) {
        return Math.max(16, (int) Math.ceil(size / 0.75));
    }

    /** The parts of a container that refuses null. */
    @SuppressWarnings("NullAway")
    static Object[] nonNull(@Nullable Object[] parts) {
        return parts;
    }

    @Override
    public final boolean isShallowlyImmutable() {
        return immutable;
    }

    @Override
    public final void freeze(Object value, Freezer out) throws IOException {
        out.writeParts(parts.apply(value), streamOrder);
    }

    @Override
    public final Object thaw(Thawer in, int position) throws IOException {
        return builder.build(in.readParts());
    }

    private static @Nullable Object[] elements(Object collection) {
        return ((Collection<?>) collection).toArray();
    }

    private static boolean lastFlag(@Nullable Object[] parts) {
        return Boolean.TRUE.equals(parts[parts.length - 1]);
    }

    private static Object fill(Map<@Nullable Object, @Nullable Object> map, @Nullable Object[] parts) {
        for (int i = 1; i < parts.length; i += 2) {
            map.put(parts[i - 1], parts[i]);
        }
        return map;
    }

    /** No method tells, but a clone keeps the setting and can be tried out. */
    private static boolean isAccessOrdered(Object linkedHashMap) {
        @SuppressWarnings("unchecked")
        var probe = (Map<Boolean, Boolean>) ((LinkedHashMap<?, ?>) linkedHashMap).clone();
        probe.clear();
        probe.put(false, false);
        probe.put(true, true);
        probe.replace(false, false);
        return probe.keySet().iterator().next();
    }

    /** The lists of {@code List.of} and of {@code Stream.toList}. They share a class, so the last part tells which. */
    static final class ImmutableList extends ContainerPlan {
        /** The first look for immutability would go through a longer list again for each reference to it. */
        private static final int LOOKED_THROUGH = 8;

        ImmutableList() {
            super(true, ImmutableList::partsOf, ImmutableList::build);
        }

        @Override
        public boolean isShareable(Object value, Plans plans, int depth) throws IOException {
            var list = (List<?>) value;
            if (depth == 0 || list.size() > LOOKED_THROUGH) {
                return false;
            }
            for (int i = 0; i < list.size(); i++) {
                if (!plans.isShareable(list.get(i), depth - 1)) {
                    return false;
                }
            }
            return true;
        }

        private static @Nullable Object[] partsOf(Object value) {
            var list = (List<?>) value;
            @Nullable Object[] parts = list.toArray(new Object[list.size() + 1]);
            parts[list.size()] = allowsNull(list, parts);
            return parts;
        }

        private static Object build(@Nullable Object[] parts) {
            @Nullable Object[] elements = Arrays.copyOf(parts, parts.length - 1);
            return lastFlag(parts) ? Arrays.stream(elements).toList() : List.of(nonNull(elements));
        }

        /** {@code copyOf} returns its argument only if that refuses null. Asking by {@code contains} costs an exception. */
        @SuppressWarnings("ReferenceEquality")
        private static boolean allowsNull(List<?> list, @Nullable Object[] elements) {
            for (int i = 0; i < elements.length - 1; i++) {
                if (elements[i] == null) {
                    return true;
                }
            }
            return List.copyOf(list) != list;
        }
    }

    /** Collects keys and values in turn. A concurrent map may change its size meanwhile. */
    private static final class MapParts implements BiConsumer<@Nullable Object, @Nullable Object> {
        private @Nullable Object[] parts;
        private int count;

        private MapParts(int expected) {
            parts = new Object[expected];
        }

        /** The last {@code spare} places are left free. */
        static @Nullable Object[] of(Object container, int spare) {
            var map = (Map<?, ?>) container;
            var found = new MapParts(2 * map.size() + spare);
            map.forEach(found);
            int length = found.count + spare;
            return length == found.parts.length ? found.parts : Arrays.copyOf(found.parts, length);
        }

        @Override
        public void accept(@Nullable Object key, @Nullable Object value) {
            if (count + 2 > parts.length) {
                parts = Arrays.copyOf(parts, 2 * count + 2);
            }
            parts[count++] = key;
            parts[count++] = value;
        }
    }
}
