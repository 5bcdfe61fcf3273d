package dev.larder.annotations.internal;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code @CachePut}, {@code @CacheRemove} and {@code @CacheRemoveAll}, which differ only in the write. */
record WriteOperation(boolean afterInvocation, ExceptionFilter exceptions, Consumer<Invocation<?>> write)
        implements Operation {
    @Override
    public @Nullable Object apply(Invocation<?> invocation, MethodBody body) throws Throwable {
        if (!afterInvocation) {
            write.accept(invocation);
            return body.run();
        }
        Object result;
        try {
            result = body.run();
        } catch (Throwable thrown) {
            if (exceptions.writesDespite(thrown)) {
                Operation.despite(thrown, () -> write.accept(invocation));
            }
            throw thrown;
        }
        write.accept(invocation);
        return result;
    }
}
