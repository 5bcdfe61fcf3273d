package dev.larder.annotations.guice;

import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.Provider;
import dev.larder.annotations.internal.Container;
import java.util.Optional;
import javax.cache.CacheManager;

/** The injector in which the module is installed. */
record GuiceContainer(Provider<Injector> injector) implements Container {
    @Override
    public Optional<CacheManager> cacheManager() {
        return Optional.ofNullable(injector.get().getExistingBinding(Key.get(CacheManager.class)))
                .map(binding -> binding.getProvider().get());
    }

    @Override
    public <T> T instanceOf(Class<T> type) {
        return injector.get().getInstance(type);
    }
}
