package dev.larder.annotations.cdi;

import dev.larder.annotations.internal.CachingMethod;
import dev.larder.annotations.internal.CachingMethods;
import dev.larder.annotations.internal.cdi.Cached;
import dev.larder.annotations.internal.cdi.CachedBeans;
import dev.larder.annotations.internal.cdi.CachingInterceptor;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessAnnotatedType;
import jakarta.enterprise.inject.spi.ProcessManagedBean;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheException;

/**
 * Makes the {@code javax.cache.annotation} annotations work on CDI beans. The container finds this extension on the
 * class path; only one that is started with discovery disabled has to be given it.
 *
 * <p>Caches come from the application's {@link javax.cache.CacheManager} bean with the default qualifier, or else from
 * the default manager. A misused annotation is a definition error that names the method.
 */
public class CacheAnnotationsExtension implements Extension {
    private static final List<Class<?>> OWN_BEANS = List.of(CachedBeans.class, CachingInterceptor.class);

    private final Set<Class<?>> ownBeansSeen = ConcurrentHashMap.newKeySet();

    /** Held back until a class turns out to be a bean: an abstract class may leave its cache name to subclasses. */
    private final Map<Class<?>, CacheException> misuses = new ConcurrentHashMap<>();

    /** Creates the extension. */
    public CacheAnnotationsExtension() {}

    void addOwnBeans(@Observes BeforeBeanDiscovery discovery) {
        OWN_BEANS.forEach(type -> discovery.addAnnotatedType(type, type.getName()));
    }

    <T> void markCachingMethods(@Observes ProcessAnnotatedType<T> event) {
        Class<T> type = event.getAnnotatedType().getJavaClass();
        if (OWN_BEANS.contains(type) && !ownBeansSeen.add(type)) {
            // Discovered a second time, as when this jar is merged into the application's.
            event.veto();
            return;
        }
        try {
            List<CachingMethod<?>> caching = CachingMethods.of(type);
            if (!caching.isEmpty()) {
                // Bridges too: Weld takes the call from a bridge for a bean's call to itself, and lets it pass.
                event.configureAnnotatedType()
                        .filterMethods(method ->
                                caching.stream().anyMatch(found -> found.isEnteredThrough(method.getJavaMember())))
                        .forEach(method -> method.add(Cached.LITERAL));
            }
        } catch (CacheException misuse) {
            misuses.put(type, misuse);
        }
    }

    void reportMisuse(@Observes ProcessManagedBean<?> event) {
        CacheException misuse = misuses.get(event.getAnnotatedBeanClass().getJavaClass());
        if (misuse != null) {
            event.addDefinitionError(misuse);
        }
    }
}
