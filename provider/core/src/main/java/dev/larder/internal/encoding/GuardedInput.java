package dev.larder.internal.encoding;

import dev.larder.internal.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads one object from bytes that are not trusted.
 *
 * <p>A class is checked before it is initialised. Arrays are paid for out of a budget in proportion to the input, so a
 * few bytes cannot claim gigabytes. Collections are weighed before anything can hash them, because a few hundred bytes
 * of shared, nested sets take years to hash.
 */
final class GuardedInput extends ObjectInputStream {
    /** A hash table has up to this many slots for each byte of its serial form. */
    private static final int SLOTS_PER_BYTE = 8;

    private static final int FREE_SLOTS = 1 << 16;

    private final AllowedClasses allowed;
    private final ClassLoader loader;
    private final long started = System.nanoTime();
    private final IdentityHashMap<Object, Long> weights = new IdentityHashMap<>(4);
    private long slotsLeft;

    GuardedInput(ByteArrayInputStream bytes, AllowedClasses allowed, ClassLoader loader) throws IOException {
        super(bytes);
        this.allowed = allowed;
        this.loader = loader;
        this.slotsLeft = FREE_SLOTS + (long) SLOTS_PER_BYTE * bytes.available();
        ObjectInputFilter ofJvm = getObjectInputFilter();
        setObjectInputFilter(ofJvm == null ? this::checkLimits : ObjectInputFilter.merge(this::checkLimits, ofJvm));
        enableResolveObject(true);
    }

    Object readRoot() throws IOException, ClassNotFoundException {
        try {
            Object root = readObject();
            if (root == null) {
                throw Limits.damaged(null);
            }
            return root;
        } catch (InvalidClassException e) {
            // The stream wraps what its filter throws.
            if (e.getCause() instanceof StoreException refusal) {
                throw refusal;
            }
            throw e;
        }
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
        Class<?> type;
        try {
            type = Class.forName(description.getName(), false, loader);
        } catch (ClassNotFoundException e) {
            // Primitive types, and Larder's own classes where the manager's loader cannot see them.
            type = super.resolveClass(description);
        }
        allowed.check(type);
        return type;
    }

    @Override
    @SuppressWarnings("deprecation") // A stream needs the class, and makes the instance itself.
    protected Class<?> resolveProxyClass(String[] names) throws ClassNotFoundException {
        allowed.checkProxy();
        Class<?>[] interfaces = new Class<?>[names.length];
        for (int i = 0; i < names.length; i++) {
            interfaces[i] = Class.forName(names[i], false, loader);
        }
        return Proxy.getProxyClass(loader, interfaces);
    }

    @Override
    protected @Nullable Object resolveObject(@Nullable Object object) {
        if (object instanceof Object[] array) {
            weights.put(object, weigh(Arrays.asList(array)));
        } else if (object != null && object.getClass().getClassLoader() == null) {
            if (object instanceof Collection<?> elements) {
                weights.put(object, weigh(elements));
            } else if (object instanceof Map<?, ?> map) {
                weights.put(object, weigh(map.keySet()) + weigh(map.values()));
            } else if (object instanceof Map.Entry<?, ?> entry) {
                weights.put(object, weigh(Arrays.asList(entry.getKey(), entry.getValue())));
            }
        }
        return object;
    }

    private long weigh(Collection<?> elements) {
        long weight = 1;
        try {
            for (Object element : elements) {
                weight += weights.getOrDefault(element, 1L);
                if (weight > Limits.MOST_ELEMENTS) {
                    break;
                }
            }
        } catch (RuntimeException e) {
            // A view in a cycle is read before the collection behind it is complete, and cannot be walked yet.
            return weight;
        }
        if (weight > Limits.MOST_ELEMENTS) {
            throw Limits.exceeded("holds more than " + Limits.MOST_ELEMENTS + " elements in nested collections");
        }
        return weight;
    }

    private ObjectInputFilter.Status checkLimits(ObjectInputFilter.FilterInfo info) {
        Limits.checkDepth(info.depth());
        Class<?> type = info.serialClass();
        if (type != null && info.arrayLength() > 0) {
            slotsLeft -= info.arrayLength() * (type.getComponentType().isPrimitive() ? SLOTS_PER_BYTE : 1);
            if (slotsLeft < 0) {
                throw Limits.exceeded("claims far more elements than its bytes hold");
            }
        }
        if (System.nanoTime() - started > TimeUnit.SECONDS.toNanos(Limits.LONGEST_DECODING_SECONDS)) {
            throw Limits.exceeded("takes more than " + Limits.LONGEST_DECODING_SECONDS + " seconds to decode");
        }
        return ObjectInputFilter.Status.UNDECIDED;
    }
}
