package dev.larder.annotations.internal;

import java.util.Optional;
import javax.cache.CacheManager;

/** What the interceptors need from a dependency injection container. Nothing is asked of it before the first call. */
public interface Container {
    /** Returns the application's own cache manager, if it has one. */
    Optional<CacheManager> cacheManager();

    /** Returns a key generator or a resolver factory, with its dependencies injected. */
    <T> T instanceOf(Class<T> type);
}
