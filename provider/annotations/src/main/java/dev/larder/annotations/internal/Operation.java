package dev.larder.annotations.internal;

import org.jspecify.annotations.Nullable;

/** What one annotation does around the calls of one method. */
interface Operation {
    @Nullable
    Object apply(Invocation<?> invocation, MethodBody body) throws Throwable;

    /** Updates a cache after the method has thrown. The method's exception stays the one that the caller gets. */
    static void despite(Throwable thrown, Runnable update) {
        try {
            update.run();
        } catch (RuntimeException cacheFailure) {
            thrown.addSuppressed(cacheFailure);
        }
    }
}
