package dev.larder.annotations.guice;

import com.google.inject.AbstractModule;
import com.google.inject.Injector;
import com.google.inject.matcher.Matchers;
import dev.larder.annotations.internal.Interceptors;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@code javax.cache.annotation} annotations work on the objects that Guice constructs.
 *
 * <pre>{@code
 * Injector injector = Guice.createInjector(new CacheAnnotationsModule());
 * }</pre>
 *
 * <p>Caches come from the {@link javax.cache.CacheManager} that the injector binds, or else from the default manager.
 * Key generators and resolver factories come from the injector. A misused annotation is an error that names the method,
 * reported when Guice first sees the class. Installing the module more than once has the effect of installing it once.
 */
public final class CacheAnnotationsModule extends AbstractModule {
    /** Creates the module. */
    public CacheAnnotationsModule() {}

    @Override
    protected void configure() {
        Interceptors interceptors = new Interceptors(new GuiceContainer(getProvider(Injector.class)));
        bindListener(Matchers.any(), new InterceptorBinder(interceptors));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CacheAnnotationsModule;
    }

    @Override
    public int hashCode() {
        return CacheAnnotationsModule.class.hashCode();
    }
}
