package dev.larder;

import dev.larder.internal.config.ManagerSettings;
import dev.larder.internal.manager.Managers;
import dev.larder.internal.support.ContextLoader;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.util.Properties;
import javax.cache.CacheManager;
import javax.cache.configuration.OptionalFeature;
import javax.cache.spi.CachingProvider;
import org.jspecify.annotations.Nullable;

/** The provider that {@code Caching.getCachingProvider()} finds. */
public final class LarderCachingProvider implements CachingProvider {
    private final Managers managers = new Managers(this);

    /** Weak, because {@link javax.cache.Caching} keeps a provider for as long as this very loader lives. */
    private final WeakReference<ClassLoader> defaultLoader = new WeakReference<>(ContextLoader.orOwn());

    /** Creates a provider with no managers. Applications get theirs from {@link javax.cache.Caching}. */
    public LarderCachingProvider() {}

    @Override
    public CacheManager getCacheManager(
            @Nullable URI uri, @Nullable ClassLoader loader, @Nullable Properties properties) {
        return managers.get(
                orDefault(uri), orDefault(loader), properties == null ? getDefaultProperties() : properties);
    }

    @Override
    public CacheManager getCacheManager(@Nullable URI uri, @Nullable ClassLoader loader) {
        return getCacheManager(uri, loader, null);
    }

    @Override
    public CacheManager getCacheManager() {
        return getCacheManager(null, null, null);
    }

    /**
     * {@return the context class loader of the thread that created this provider, or else Larder's own} {@link
     * javax.cache.Caching} creates a provider for each context loader, so each application gets its own default
     * manager, and one provider gives the same manager on every thread.
     */
    @Override
    public ClassLoader getDefaultClassLoader() {
        ClassLoader loader = defaultLoader.get();
        return loader == null ? ContextLoader.own() : loader;
    }

    @Override
    public URI getDefaultURI() {
        return ManagerSettings.DEFAULT_URI;
    }

    @Override
    public Properties getDefaultProperties() {
        return new Properties();
    }

    @Override
    public void close() {
        managers.close(manager -> true);
    }

    @Override
    public void close(@Nullable ClassLoader loader) {
        managers.close(manager -> manager.getClassLoader() == orDefault(loader));
    }

    @Override
    public void close(@Nullable URI uri, @Nullable ClassLoader loader) {
        managers.close(manager -> manager.getClassLoader() == orDefault(loader)
                && manager.getURI().equals(orDefault(uri)));
    }

    @Override
    public boolean isSupported(OptionalFeature feature) {
        return feature == OptionalFeature.STORE_BY_REFERENCE;
    }

    private URI orDefault(@Nullable URI uri) {
        return uri == null ? getDefaultURI() : uri;
    }

    private ClassLoader orDefault(@Nullable ClassLoader loader) {
        return loader == null ? getDefaultClassLoader() : loader;
    }
}
