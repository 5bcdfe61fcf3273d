package dev.larder.internal.jcache;

import dev.larder.internal.support.Log;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import javax.cache.CacheException;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;

/** Registers a cache's MBeans, and unregisters only those that it registered. */
final class Beans {
    enum Kind {
        CONFIGURATION("javax.cache:type=CacheConfiguration"),
        STATISTICS("javax.cache:type=CacheStatistics"),
        METRICS("dev.larder:type=CacheMetrics");

        private final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }
    }

    private final Guard<?, ?> guard;
    private final URI manager;
    private final String cache;
    private final Map<Kind, ObjectName> registered = new HashMap<>();

    Beans(Guard<?, ?> guard, URI manager, String cache) {
        this.guard = guard;
        this.manager = manager;
        this.cache = cache;
    }

    /** Different caches can have the same standard name; the later ones get an {@code Instance} key as well. */
    synchronized void register(Kind kind, Object bean) {
        String standard = kind.prefix + ",CacheManager=" + escape(manager.toString()) + ",Cache=" + escape(cache);
        for (int instance = 1; !registered.containsKey(kind) && !guard.isClosed(); instance++) {
            try {
                ObjectName name = new ObjectName(instance == 1 ? standard : standard + ",Instance=" + instance);
                ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
                registered.put(kind, name);
            } catch (InstanceAlreadyExistsException taken) {
                // The next number is tried.
            } catch (JMException failure) {
                throw new CacheException(guard.about("could not register its MBean. See the cause."), failure);
            }
        }
    }

    /** The standard turns separators into dots. What would still not be plain text is quoted. */
    private static String escape(String text) {
        String dotted = text.replaceAll("[:=,\n]", ".");
        return dotted.chars().anyMatch(c -> c == '*' || c == '?' || c == '"') ? ObjectName.quote(dotted) : dotted;
    }

    synchronized void unregister(Kind kind) {
        ObjectName name = registered.remove(kind);
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException failure) {
            Log.warn(guard.about("could not unregister its MBean."), failure);
        }
    }

    void unregisterAll() {
        for (Kind kind : Kind.values()) {
            unregister(kind);
        }
    }
}
