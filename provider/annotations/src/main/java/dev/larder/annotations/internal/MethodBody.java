package dev.larder.annotations.internal;

import org.jspecify.annotations.Nullable;

/** The rest of an intercepted call. */
@FunctionalInterface
public interface MethodBody {
    /** Runs the method, and returns or throws what it does. */
    @Nullable
    Object run() throws Throwable;
}
