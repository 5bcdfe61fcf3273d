package dev.larder.internal.manager;

import java.net.URI;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import javax.cache.CacheManager;
import javax.cache.spi.CachingProvider;

/** A provider's open managers. While one starts, only other threads that ask for that very one wait. */
public final class Managers {
    private final CachingProvider provider;
    private final NameLocks nameLocks = new NameLocks();
    private final List<Manager> open = new CopyOnWriteArrayList<>();

    public Managers(CachingProvider provider) {
        this.provider = provider;
    }

    public CacheManager get(URI uri, ClassLoader loader, Properties properties) {
        for (Manager manager : open) {
            if (manager.isStarted() && manager.serves(uri, loader)) {
                return manager;
            }
        }
        NameLocks.NameLock nameLock = nameLocks.take(List.of(uri, loader));
        try {
            for (Manager manager : open) {
                if (manager.serves(uri, loader)) {
                    return manager;
                }
            }
            Manager manager = new Manager(provider, uri, loader, properties, open::remove);
            // Listed first, because the factory of a declared cache may ask for this very manager.
            open.add(manager);
            manager.start();
            return manager;
        } finally {
            nameLock.release();
        }
    }

    public void close(Predicate<CacheManager> which) {
        open.stream().filter(which).forEach(Manager::close);
    }
}
