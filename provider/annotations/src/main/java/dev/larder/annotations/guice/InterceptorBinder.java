package dev.larder.annotations.guice;

import com.google.inject.TypeLiteral;
import com.google.inject.spi.InjectionListener;
import com.google.inject.spi.TypeEncounter;
import com.google.inject.spi.TypeListener;
import dev.larder.annotations.internal.CachingMethod;
import dev.larder.annotations.internal.CachingMethods;
import dev.larder.annotations.internal.Interceptors;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.CacheException;

/** Binds an interceptor of its own to each caching method of each class, so that a call has nothing to look up. */
record InterceptorBinder(Interceptors interceptors) implements TypeListener {
    @Override
    public <T> void hear(TypeLiteral<T> type, TypeEncounter<T> encounter) {
        Class<?> beanClass = type.getRawType();
        if (beanClass.isSynthetic() || beanClass.getName().contains("$$EnhancerByGuice$$")) {
            return; // A lambda, or an object that an injector has already made, is being handed to Guice.
        }
        List<CachingMethod<?>> methods;
        try {
            methods = CachingMethods.of(beanClass);
        } catch (CacheException misuse) {
            encounter.addError("%s", misuse.getMessage());
            return;
        }
        for (CachingMethod<?> method : methods) {
            Interceptors.ForMethod interceptor = interceptors.forMethod(method);
            encounter.bindInterceptor(
                    method.implementation()::equals,
                    call -> interceptor.intercept(call.getThis(), call.getArguments(), call::proceed));
        }
        if (!methods.isEmpty()) {
            encounter.register(warnIfNotIntercepted(beanClass, methods));
        }
    }

    /** Not an error, because binding a ready-made stand-in is how tests replace a class. */
    private static InjectionListener<Object> warnIfNotIntercepted(Class<?> beanClass, List<CachingMethod<?>> methods) {
        AtomicBoolean warned = new AtomicBoolean();
        return instance -> {
            if (instance.getClass() == beanClass && !warned.getAndSet(true)) {
                System.getLogger("dev.larder")
                        .log(
                                Level.WARNING,
                                "The caching annotations of {0} do nothing on an instance that Guice did not"
                                        + " construct. Bind the class instead of an instance.",
                                methods);
            }
        };
    }
}
