package dev.larder.internal.copy;

import dev.larder.internal.copy.plan.Planner;
import dev.larder.internal.copy.tape.Plans;
import dev.larder.internal.copy.tape.StreamPlan;
import dev.larder.internal.support.Reflection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;

/** The oracle: a real round trip, and a description of a graph that shows its classes, contents and sharing. */
final class RoundTrip {
    private static final Plans PLANS = new Plans(RoundTrip.class.getClassLoader(), all -> new Planner(all, 17));

    private final IdentityHashMap<Object, Integer> mutables = new IdentityHashMap<>();
    private final StringBuilder text = new StringBuilder();

    private RoundTrip() {}

    static Object of(Object value) throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return in.readObject();
        }
    }

    /** A copy of a value, which unlike a key need not equal its copy. */
    static Object by(ValueCopier copier, Object value) {
        return copier.thaw(copier.freeze(value));
    }

    static String describe(Object value) {
        return walk(value).text.toString();
    }

    /** The objects in a graph that can be changed. */
    static Set<Object> mutablesIn(Object value) {
        return walk(value).mutables.keySet();
    }

    private static RoundTrip walk(Object value) {
        var walk = new RoundTrip();
        walk.visit(value);
        return walk;
    }

    private void visit(Object value) {
        if (value == null) {
            text.append("null ");
            return;
        }
        if (isMutable(value)) {
            Integer earlier = mutables.putIfAbsent(value, mutables.size());
            if (earlier != null) {
                text.append('@').append(earlier).append(' ');
                return;
            }
        }
        // The JDK's immutable lists of one size may differ in class, though not in behaviour.
        text.append(value.getClass().getName().replaceAll("List(12|N)$", "List"))
                .append('(');
        visitContents(value);
        text.append(") ");
    }

    private void visitContents(Object value) {
        if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                visit(Array.get(value, i));
            }
        } else if (value instanceof Map<?, ?> map) {
            visitMap(map);
        } else if (value instanceof Collection<?> collection) {
            visitCollection(collection);
        } else if (value instanceof AtomicReference<?> reference) {
            visit(reference.get());
        } else if (value instanceof Enum || Reflection.isJdk(value.getClass())) {
            // Object's own toString, as of a comparator or a serial proxy, shows only an identity.
            text.append(value.toString().startsWith(value.getClass().getName() + "@") ? "" : value);
        } else {
            for (Field field : Reflection.instanceFields(value.getClass())) {
                try {
                    field.setAccessible(true);
                    visit(field.get(value));
                } catch (IllegalAccessException e) {
                    throw new AssertionError(e);
                }
            }
        }
    }

    private void visitMap(Map<?, ?> map) {
        List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
        if (map instanceof SortedMap<?, ?> sorted) {
            visit(sorted.comparator());
        } else if (!(map instanceof LinkedHashMap)) {
            entries.sort(Comparator.comparing(entry -> sortKey(entry.getKey())));
        }
        for (Map.Entry<?, ?> entry : entries) {
            text.append(map.containsKey(entry.getKey()) ? "" : "lost ");
            visit(entry.getKey());
            visit(entry.getValue());
        }
    }

    private void visitCollection(Collection<?> collection) {
        List<Object> elements = new ArrayList<>(collection);
        if (collection instanceof SortedSet<?> sorted) {
            visit(sorted.comparator());
        } else if (collection instanceof Set && !(collection instanceof LinkedHashSet)) {
            elements.sort(Comparator.comparing(RoundTrip::sortKey));
        }
        for (Object element : elements) {
            text.append(collection instanceof Set && !collection.contains(element) ? "lost " : "");
            visit(element);
        }
    }

    private static String sortKey(Object key) {
        return key instanceof Specimens.Node node ? "node " + node.id : String.valueOf(key);
    }

    private static boolean isMutable(Object value) {
        String name = value.getClass().getName();
        return !(value instanceof Enum
                || value instanceof Record
                || value instanceof Class
                || value instanceof Specimens.Finals
                || value instanceof Specimens.Singleton
                || (Reflection.isJdk(value.getClass()) && PLANS.of(value.getClass()) == StreamPlan.SHARED)
                || name.startsWith("java.util.Immutable")
                || name.startsWith("java.util.Collections$Unmodifiable")
                || name.startsWith("java.util.Collections$Singleton"));
    }
}
