package dev.larder.redis.format;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.support.Reflection;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a value is of allowed classes and came back from JSON as it was, class by class and field by field.
 * A collection whose class the JDK keeps to itself, such as that of {@code List.of}, may come back as another.
 */
final class SameValue {
    private static final ClassValue<Optional<List<Field>>> STORED_FIELDS = new ClassValue<>() {
        /** Empty if some cannot be read. */
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null && !Reflection.isJdk(owner); owner = owner.getSuperclass()) {
                Stream.of(owner.getDeclaredFields())
                        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                        .filter(field -> !field.isAnnotationPresent(JsonIgnore.class))
                        .forEach(fields::add);
            }
            return Optional.of(fields).filter(all -> all.stream().allMatch(Field::trySetAccessible));
        }
    };

    private final AllowedClasses allowed;

    /** Back references that Jackson's annotations restore would otherwise be followed for ever. */
    private final Set<Object> path = Collections.newSetFromMap(new IdentityHashMap<>());

    SameValue(AllowedClasses allowed) {
        this.allowed = allowed;
    }

    void check(@Nullable Object written, @Nullable Object read) {
        if (written == null) {
            if (read != null) {
                throw JsonValues.cannotCarry(read.getClass(), "it comes back in place of a null");
            }
        } else if (path.add(written)) {
            Class<?> type = written instanceof Enum<?> constant ? constant.getDeclaringClass() : written.getClass();
            allowed.check(type);
            if (read == null || !hasType(written, read)) {
                throw JsonValues.cannotCarry(
                        type,
                        "it comes back as "
                                + (read == null ? "null" : read.getClass().getName()));
            }
            if (!hasContent(written, read)) {
                throw JsonValues.cannotCarry(type, "it comes back changed");
            }
            path.remove(written);
        }
    }

    private static boolean hasType(Object written, Object read) {
        Class<?> type = written.getClass();
        return type == read.getClass()
                || (Reflection.isJdk(type)
                        && !Modifier.isPublic(type.getModifiers())
                        && (written instanceof Collection || written instanceof Map)
                        && Stream.of(List.class, Set.class, SortedSet.class, Map.class, SortedMap.class)
                                .allMatch(kind -> !kind.isInstance(written) || kind.isInstance(read)));
    }

    private boolean hasContent(Object written, Object read) {
        if (written instanceof Object[] array) {
            return hasElements(Arrays.asList(array), Arrays.asList((Object[]) read));
        }
        boolean same = true;
        if (written instanceof Map<?, ?> map) {
            Map<?, ?> other = (Map<?, ?>) read;
            same = hasMembers(map.keySet(), other.keySet());
            if (same) {
                map.forEach((key, value) -> check(value, other.get(key)));
            }
        } else if (written instanceof Set<?> set) {
            same = hasMembers(set, (Set<?>) read);
        } else if (written instanceof Collection<?> elements) {
            same = read instanceof Collection<?> other && hasElements(elements, other);
        } else if (written instanceof Enum || written.getClass().isArray() || Reflection.isJdk(written.getClass())) {
            return Objects.deepEquals(written, read);
        }
        return same && hasFields(written, read);
    }

    private boolean hasElements(Collection<?> written, Collection<?> read) {
        if (written.size() != read.size()) {
            return false;
        }
        Iterator<?> others = read.iterator();
        written.forEach(element -> check(element, others.next()));
        return true;
    }

    private boolean hasMembers(Set<?> written, Set<?> read) {
        if (written instanceof SortedSet<?> sorted && sorted.comparator() != null) {
            return false;
        }
        Map<@Nullable Object, @Nullable Object> twins = new HashMap<>();
        read.forEach(member -> twins.put(member, member));
        if (written.size() != twins.size() || !twins.keySet().containsAll(written)) {
            return false;
        }
        written.forEach(member -> check(member, twins.get(member)));
        return true;
    }

    private boolean hasFields(Object written, Object read) {
        Optional<List<Field>> fields = STORED_FIELDS.get(written.getClass());
        try {
            for (Field field : fields.orElse(List.of())) {
                check(field.get(written), field.get(read));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("The field was made accessible", e);
        }
        return fields.isPresent() || written.equals(read);
    }
}
