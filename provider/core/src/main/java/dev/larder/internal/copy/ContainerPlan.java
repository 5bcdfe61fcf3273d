package dev.larder.internal.copy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A JDK collection or map, which is taken apart and built through its public methods. */
final class ContainerPlan extends Plan {
    /** Builds a container from the next {@code count} objects. */
    interface Builder {
        Object build(Thawer in, int count) throws IOException;
    }

    private final boolean immutable;
    private final Function<Object, @Nullable Object[]> parts;
    private final Builder builder;

    private ContainerPlan(boolean immutable, Function<Object, @Nullable Object[]> parts, Builder builder) {
        this.immutable = immutable;
        this.parts = parts;
        this.builder = builder;
    }

    static Plan arrayList() {
        // The commonest container has a loop of its own, in which the JIT knows the receiver.
        return new ContainerPlan(false, list -> ((ArrayList<?>) list).toArray(), (in, count) -> {
            var list = new ArrayList<@Nullable Object>(count);
            for (int i = 0; i < count; i++) {
                list.add(in.read());
            }
            return list;
        });
    }

    static Plan collection(IntFunction<Collection<@Nullable Object>> forSize) {
        return new ContainerPlan(false, ContainerPlan::elements, (in, count) -> {
            Collection<@Nullable Object> collection = forSize.apply(count);
            for (int i = 0; i < count; i++) {
                collection.add(in.read());
            }
            return collection;
        });
    }

    static Plan collection(boolean immutable, Builder builder) {
        return new ContainerPlan(immutable, ContainerPlan::elements, builder);
    }

    static Plan map(IntFunction<Map<@Nullable Object, @Nullable Object>> forSize) {
        return new ContainerPlan(
                false, map -> keysAndValues(map, 0), (in, count) -> fill(forSize.apply(count / 2), in, count / 2));
    }

    static Plan immutableMap(Builder builder) {
        return new ContainerPlan(true, map -> keysAndValues(map, 0), builder);
    }

    static Plan linkedHashMap() {
        return new ContainerPlan(
                false,
                map -> {
                    @Nullable Object[] parts = keysAndValues(map, 1);
                    parts[0] = isAccessOrdered(map);
                    return parts;
                },
                (in, count) -> fill(
                        new LinkedHashMap<@Nullable Object, @Nullable Object>(
                                capacity(count / 2), 0.75f, (Boolean) in.readAsIs()),
                        in,
                        count / 2));
    }

    /** The lists of {@code List.of} and of {@code Stream.toList}, which share a class but differ about null. */
    static Plan immutableList() {
        return new ContainerPlan(
                true,
                list -> {
                    @Nullable Object[] elements = elements(list);
                    @Nullable Object[] parts = new Object[1 + elements.length];
                    parts[0] = allowsNull((List<?>) list, elements);
                    System.arraycopy(elements, 0, parts, 1, elements.length);
                    return parts;
                },
                (in, count) -> (Boolean) in.readAsIs()
                        ? Arrays.stream(in.readArray(count - 1)).toList()
                        : List.of(in.readNonNullArray(count - 1)));
    }

    /** The capacity that a hash table reaches by growing to this size. */
    static int capacity(int size) {
        return Math.max(16, (int) Math.ceil(size / 0.75));
    }

    @Override
    boolean isShallowlyImmutable() {
        return immutable;
    }

    @Override
    void freeze(Object value, Freezer out) throws IOException {
        out.writeCounted(parts.apply(value));
    }

    @Override
    Object thaw(Thawer in, int position) throws IOException {
        return builder.build(in, in.readCount());
    }

    private static @Nullable Object[] elements(Object collection) {
        return ((Collection<?>) collection).toArray();
    }

    /** The first {@code offset} places are left free. A concurrent map may change its size meanwhile. */
    private static @Nullable Object[] keysAndValues(Object container, int offset) {
        var map = (Map<?, ?>) container;
        var parts = new ArrayList<@Nullable Object>(offset + 2 * map.size());
        for (int i = 0; i < offset; i++) {
            parts.add(null);
        }
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            parts.add(entry.getKey());
            parts.add(entry.getValue());
        }
        return parts.toArray();
    }

    private static Object fill(Map<@Nullable Object, @Nullable Object> map, Thawer in, int size) throws IOException {
        for (int i = 0; i < size; i++) {
            map.put(in.read(), in.read());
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

    /** {@code copyOf} returns its argument only if that refuses null. Asking by {@code contains} costs an exception. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean allowsNull(List<?> list, @Nullable Object[] elements) {
        for (Object element : elements) {
            if (element == null) {
                return true;
            }
        }
        return List.copyOf(list) != list;
    }
}
