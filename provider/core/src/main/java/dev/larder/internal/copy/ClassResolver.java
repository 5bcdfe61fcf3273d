package dev.larder.internal.copy;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the class that a copy is of: the loader's class of that name, or the original's if the loader has none. */
final class ClassResolver {
    private final ClassLoader loader;
    private final Set<Class<?>> visible = ConcurrentHashMap.newKeySet();

    /** For each class that the loader does not give, what it gives in its place. */
    private final Map<Class<?>, Optional<Class<?>>> namesakes = Collections.synchronizedMap(new WeakHashMap<>());

    ClassResolver(ClassLoader loader) {
        this.loader = loader;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isJdk(Class<?> type) {
        ClassLoader owner = type.getClassLoader();
        return owner == null || owner == ClassLoader.getPlatformClassLoader();
    }

    ClassLoader loader() {
        return loader;
    }

    Class<?> resolve(Class<?> type) {
        if (isVisible(type)) {
            return type;
        }
        Optional<Class<?>> namesake = namesakes.get(type);
        if (namesake == null) {
            namesake = load(type.getName());
            if (namesake.orElse(null) == type) {
                visible.add(type);
            } else {
                namesakes.put(type, namesake);
            }
        }
        return namesake.orElse(type);
    }

    /** Whether a class that has been resolved lives as long as the loader does, so that holding it leaks nothing. */
    boolean isVisible(Class<?> type) {
        return type.getClassLoader() == null || visible.contains(type);
    }

    private Optional<Class<?>> load(String name) {
        try {
            return Optional.of(Class.forName(name, false, loader));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }
}
