package dev.larder.annotations.internal.cdi;

import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.interceptor.AroundInvoke;
import jakarta.interceptor.Interceptor;
import jakarta.interceptor.InvocationContext;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Runs inside the application's interceptors, so that a hit never skips a check of permissions. It is serializable for
 * the sake of beans in passivating scopes.
 */
@Cached
@Interceptor
@Priority(Interceptor.Priority.LIBRARY_AFTER)
public class CachingInterceptor implements Serializable {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial") // The container injects a serializable proxy.
    private final CachedBeans beans;

    @Inject
    CachingInterceptor(CachedBeans beans) {
        this.beans = beans;
    }

    @AroundInvoke
    @Nullable
    Object intercept(InvocationContext call) throws Exception {
        try {
            return beans.interceptorOf(call.getTarget().getClass(), call.getMethod())
                    .intercept(call.getTarget(), call.getParameters(), call::proceed);
        } catch (Throwable thrown) {
            throw CachingInterceptor.<Exception>unchanged(thrown);
        }
    }

    /** A method may throw any Throwable, while an interceptor may declare only Exception. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> Exception unchanged(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
