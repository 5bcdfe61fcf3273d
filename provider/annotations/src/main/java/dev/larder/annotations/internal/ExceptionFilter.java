package dev.larder.annotations.internal;

import java.util.List;

/** An annotation's lists of exceptions to include and to exclude. */
record ExceptionFilter(List<Class<? extends Throwable>> included, List<Class<? extends Throwable>> excluded) {
    static ExceptionFilter of(Class<? extends Throwable>[] included, Class<? extends Throwable>[] excluded) {
        return new ExceptionFilter(List.of(included), List.of(excluded));
    }

    /** Whether {@code @CacheResult} caches it. An error says more about the JVM than the key, so it must be asked for. */
    boolean caches(Throwable thrown) {
        return matches(thrown) && !(thrown instanceof Error && included.isEmpty());
    }

    /** Whether a put or a removal goes ahead although the method threw it. */
    boolean writesDespite(Throwable thrown) {
        return matches(thrown) && !(included.isEmpty() && excluded.isEmpty());
    }

    private boolean matches(Throwable thrown) {
        return (included.isEmpty() || included.stream().anyMatch(type -> type.isInstance(thrown)))
                && excluded.stream().noneMatch(type -> type.isInstance(thrown));
    }
}
