package dev.larder.internal.config.format;

import dev.larder.internal.config.model.DiskModule;
import dev.larder.internal.config.source.ConfigNode;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Map;
import javax.cache.CacheException;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.event.CacheEntryListener;
import org.jspecify.annotations.Nullable;

/** Finds the classes that a file names, through the manager's class loader. None is initialised until it is used. */
public final class Classes {
    private static final int MAX_NAME_LENGTH = 1000;
    private static final Map<String, Class<?>> PRIMITIVES = Map.of(
            "boolean", boolean.class,
            "byte", byte.class,
            "char", char.class,
            "short", short.class,
            "int", int.class,
            "long", long.class,
            "float", float.class,
            "double", double.class);

    private final ClassLoader loader;

    public Classes(ClassLoader loader) {
        this.loader = loader;
    }

    boolean hasDiskModule() {
        return DiskModule.isPresent(loader);
    }

    /** A type as Java source or the JVM writes it. A primitive gives its wrapper, since caches hold objects. */
    Class<?> type(ConfigNode node) {
        String name = node.text();
        String element = name;
        int dimensions = 0;
        try {
            if (name.length() > MAX_NAME_LENGTH) {
                throw new ClassNotFoundException();
            }
            for (; element.endsWith("[]"); dimensions++) {
                element = element.substring(0, element.length() - 2);
            }
            Class<?> type = PRIMITIVES.containsKey(element) ? PRIMITIVES.get(element) : find(element);
            for (int i = 0; i < dimensions; i++) {
                type = type.arrayType();
            }
            return MethodType.methodType(type).wrap().returnType();
        } catch (ClassNotFoundException | IllegalArgumentException | UnsupportedOperationException e) {
            throw node.badValue("the full name of a class that the manager's class loader can find");
        } catch (LinkageError e) {
            throw node.error("names a class that cannot be loaded: " + ConfigNode.forMessage(e.toString()));
        }
    }

    private Class<?> find(String name) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            int dot = name.lastIndexOf('.');
            return dot < 0
                    ? Class.forName("java.lang." + name, false, loader)
                    : find(name.substring(0, dot) + '$' + name.substring(dot + 1));
        }
    }

    /** A factory of the named class, which is either a {@code role} or a {@link Factory} of one. */
    <T> Factory<T> factory(ConfigNode node, Class<? super T> role) {
        Class<?> type = type(node);
        if (!role.isAssignableFrom(type) && !Factory.class.isAssignableFrom(type)) {
            throw node.badValue("a class that implements " + role.getName() + ", or a Factory of one");
        }
        String instantiable = "a public class with a public constructor that takes no arguments";
        try {
            if (!type.getConstructor().canAccess(null) || Modifier.isAbstract(type.getModifiers())) {
                throw node.badValue(instantiable + ", in a package that its module exports");
            }
        } catch (NoSuchMethodException | LinkageError e) {
            throw node.badValue(instantiable);
        }
        return new Instantiator<>(type, role);
    }

    /** A listener from its class name, or from a block that Larder and Caffeine write alike. */
    CacheEntryListenerConfiguration<Object, Object> listener(ConfigNode node) {
        if (node.is(ConfigNode.Kind.VALUE)) {
            return new MutableCacheEntryListenerConfiguration<>(
                    factory(node, CacheEntryListener.class), null, false, false);
        }
        ConfigNode filter = node.block().child("filter");
        Factory<CacheEntryEventFilter<Object, Object>> filters =
                filter == null || filter.is(ConfigNode.Kind.NULL) ? null : factory(filter, CacheEntryEventFilter.class);
        boolean oldValueRequired = isOn(node.child("old-value-required"));
        boolean synchronous = isOn(node.child("synchronous"));
        return new MutableCacheEntryListenerConfiguration<>(
                factory(node.required("class"), CacheEntryListener.class), filters, oldValueRequired, synchronous);
    }

    private static boolean isOn(@Nullable ConfigNode flag) {
        return flag != null && Scalars.flag(flag);
    }

    /** Unlike JCache's own class factory, this does not depend on the context class loader of the calling thread. */
    private record Instantiator<T>(Class<?> type, Class<?> role) implements Factory<T> {
        @Override
        @SuppressWarnings("unchecked") // The role is checked; its type arguments are the file's to get right.
        public T create() {
            try {
                Object made = type.getConstructor().newInstance();
                Object product = role.isInstance(made) ? made : ((Factory<?>) made).create();
                if (!role.isInstance(product)) {
                    throw new CacheException(type.getName() + " is configured to make a " + role.getName()
                            + ", but makes something else. Name another class.");
                }
                return (T) product;
            } catch (ReflectiveOperationException e) {
                throw new CacheException(
                        "The configured " + role.getSimpleName() + " " + type.getName() + " failed in its constructor.",
                        e instanceof InvocationTargetException ? e.getCause() : e);
            }
        }
    }
}
