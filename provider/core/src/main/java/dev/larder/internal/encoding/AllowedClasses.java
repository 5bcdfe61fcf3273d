package dev.larder.internal.encoding;

import dev.larder.Page;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Reflection;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;

/** The classes that a cache writes and decodes. One list serves both ways, so what was written can be read. */
public final class AllowedClasses {
    private static final Set<String> VALUE_PACKAGES =
            Set.of("java.math", "java.time", "java.time.chrono", "java.time.temporal", "java.time.zone");
    private static final Set<String> COLLECTION_PACKAGES = Set.of("java.util", "java.util.concurrent");

    /** JDK value types, and what the serial forms of the JDK's collections hold. */
    private static final Set<String> JDK_CLASSES = Set.of(
            "java.lang.Boolean",
            "java.lang.Byte",
            "java.lang.Character",
            "java.lang.Double",
            "java.lang.Enum",
            "java.lang.Float",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Number",
            "java.lang.Object",
            "java.lang.Short",
            "java.lang.String",
            "java.lang.String$CaseInsensitiveComparator",
            "java.lang.StringBuffer",
            "java.lang.StringBuilder",
            "java.net.URI",
            "java.sql.Date",
            "java.sql.Time",
            "java.sql.Timestamp",
            "java.util.AbstractMap$SimpleEntry",
            "java.util.AbstractMap$SimpleImmutableEntry",
            "java.util.BitSet",
            "java.util.Calendar",
            "java.util.CollSer",
            "java.util.Collections$ReverseComparator",
            "java.util.Collections$ReverseComparator2",
            "java.util.Currency",
            "java.util.Date",
            "java.util.EnumSet$SerializationProxy",
            "java.util.GregorianCalendar",
            "java.util.Locale",
            "java.util.SimpleTimeZone",
            "java.util.TimeZone",
            "java.util.UUID",
            "java.util.concurrent.ConcurrentHashMap$Segment",
            "java.util.concurrent.atomic.AtomicBoolean",
            "java.util.concurrent.atomic.AtomicInteger",
            "java.util.concurrent.atomic.AtomicLong",
            "java.util.concurrent.locks.AbstractOwnableSynchronizer",
            "java.util.concurrent.locks.AbstractQueuedSynchronizer",
            "java.util.concurrent.locks.ReentrantLock",
            "java.util.concurrent.locks.ReentrantLock$NonfairSync",
            "java.util.concurrent.locks.ReentrantLock$Sync",
            "sun.util.calendar.ZoneInfo");

    /** The keys and entries that frameworks make around their users' objects. */
    private static final Set<String> FRAMEWORK_CLASSES = Set.of(
            PageKey.class.getName(),
            "dev.larder.annotations.internal.ArgumentsKey",
            "dev.larder.annotations.internal.ArgumentsKey$Empty",
            "org.springframework.cache.interceptor.SimpleKey",
            "org.springframework.cache.support.NullValue",
            "org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer$1",
            "org.hibernate.property.access.internal.PropertyAccessStrategyBackRefImpl$1",
            "org.hibernate.query.internal.QueryParameterBindingsImpl$ParameterBindingsMementoImpl",
            "org.hibernate.sql.results.jdbc.internal.CachedJdbcValuesMetadata");

    private static final List<String> FRAMEWORK_PACKAGES =
            List.of("org.hibernate.cache", "org.hibernate.collection.spi");

    /** No list at all, for bytes that only the cache's owner can write. */
    public static final AllowedClasses ANY = new AllowedClasses(List.of(), List.of());

    private final Set<Class<?>> declaredClasses = new HashSet<>();
    private final Set<String> declaredPackages = new HashSet<>();
    private final List<String> addedPackages;

    /**
     * Builds the list of one cache.
     *
     * @param declaredTypes allowed with their superclasses, and outside the JDK with their packages
     * @param addedPackages allowed with the packages below them
     */
    public AllowedClasses(List<Class<?>> declaredTypes, List<String> addedPackages) {
        this.addedPackages = List.copyOf(addedPackages);
        for (Class<?> declared : declaredTypes) {
            Class<?> element = elementType(declared);
            if (!Reflection.isJdk(element)) {
                declaredPackages.add(element.getPackageName());
            }
            for (Class<?> type = element; type != null; type = type.getSuperclass()) {
                declaredClasses.add(type);
            }
        }
    }

    /** Refuses a class that is not on the list. */
    public void check(Class<?> type) {
        Class<?> element = elementType(type);
        if (this != ANY && !allows(element)) {
            throw StoreException.failure(
                    "does not allow " + element.getName() + " on Redis. Add \"" + element.getPackageName()
                            + "\" to redis.allowed-packages on every node, or set a codec.",
                    null);
        }
    }

    void checkProxy() {
        if (this != ANY) {
            throw StoreException.failure("does not allow a dynamic proxy on Redis. Store the data behind it.", null);
        }
    }

    static boolean isOfFramework(Class<?> type) {
        return FRAMEWORK_CLASSES.contains(type.getName()) || isWithin(type.getPackageName(), FRAMEWORK_PACKAGES);
    }

    private boolean allows(Class<?> type) {
        String packageName = type.getPackageName();
        // An interface appears only as the element type of an array: proxies are refused where they are met.
        return type.isPrimitive()
                || type.isInterface()
                || JDK_CLASSES.contains(type.getName())
                || declaredPackages.contains(packageName)
                || declaredClasses.contains(type)
                || VALUE_PACKAGES.contains(packageName)
                || (COLLECTION_PACKAGES.contains(packageName) && isCollection(type))
                || (type.isEnum() && Reflection.isJdk(type))
                || type == Page.class
                || isOfFramework(type)
                || isWithin(packageName, addedPackages);
    }

    /** A blocking queue is left out: its lock is part of its bytes, and one that arrives held stops the reader for good. */
    private static boolean isCollection(Class<?> type) {
        return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && !BlockingQueue.class.isAssignableFrom(type);
    }

    private static boolean isWithin(String packageName, List<String> roots) {
        for (String root : roots) {
            if (packageName.equals(root) || packageName.startsWith(root + ".")) {
                return true;
            }
        }
        return false;
    }

    private static Class<?> elementType(Class<?> type) {
        return type.isArray() ? elementType(type.getComponentType()) : type;
    }
}
