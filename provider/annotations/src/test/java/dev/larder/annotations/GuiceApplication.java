package dev.larder.annotations;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.larder.annotations.guice.CacheAnnotationsModule;
import java.util.stream.Stream;

record GuiceApplication(Injector injector) implements Application {
    static Application start(Class<?>... beanClasses) {
        return new GuiceApplication(Guice.createInjector(
                new CacheAnnotationsModule(), binder -> Stream.of(beanClasses).forEach(binder::bind)));
    }

    @Override
    public <T> T get(Class<T> beanClass) {
        return injector.getInstance(beanClass);
    }

    @Override
    public void close() {}
}
