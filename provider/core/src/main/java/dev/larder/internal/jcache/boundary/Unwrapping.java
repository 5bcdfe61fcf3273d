package dev.larder.internal.jcache.boundary;

/** The rule of every {@code unwrap} method. */
public final class Unwrapping {
    private Unwrapping() {}

    public static <T> T as(Class<T> type, Object object, Class<?> offered) {
        if (!type.isInstance(object)) {
            throw new IllegalArgumentException(
                    "Cannot unwrap to " + type.getName() + ". Ask for " + offered.getName() + ".");
        }
        return type.cast(object);
    }
}
