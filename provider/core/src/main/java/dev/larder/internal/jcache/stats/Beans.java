package dev.larder.internal.jcache.stats;

import dev.larder.internal.jcache.boundary.Checks;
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
public final class Beans {
    public enum Kind {
        CONFIGURATION("javax.cache:type=CacheConfiguration"),
        STATISTICS("javax.cache:type=CacheStatistics"),
        METRICS("dev.larder:type=CacheMetrics");

        private final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }
    }

    private final Checks<?, ?> checks;
    private final URI manager;
    private final String cache;
    private final Map<Kind, ObjectName> registered = new HashMap<>();

    public Beans(Checks<?, ?> checks, URI manager, String cache) {
        this.checks = checks;
        this.manager = manager;
        this.cache = cache;
    }

    /** Different caches can have the same standard name; the later ones get an {@code Instance} key as well. */
    public synchronized void register(Kind kind, Object bean) {
        String standard = kind.prefix + ",CacheManager=" + escape(manager.toString()) + ",Cache=" + escape(cache);
        for (int instance = 1; !registered.containsKey(kind) && !checks.isClosed(); instance++) {
            try {
                ObjectName name = new ObjectName(instance == 1 ? standard : standard + ",Instance=" + instance);
                ManagementFactory.getPlatformMBeanServer().registerMBean(bean, name);
                registered.put(kind, name);
            } catch (InstanceAlreadyExistsException taken) {
                // The next number is tried.
            } catch (JMException failure) {
                throw new CacheException(checks.about("could not register its MBean. See the cause."), failure);
            }
        }
    }

    /** The standard turns separators into dots. What would still not be plain text is quoted. */
    private static String escape(String text) {
        String dotted = text.replaceAll("[:=,\n]", ".");
        return dotted.chars().anyMatch(c -> c == '*' || c == '?' || c == '"') ? ObjectName.quote(dotted) : dotted;
    }

    public synchronized void unregister(Kind kind) {
        ObjectName name = registered.remove(kind);
        try {
            if (name != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        } catch (JMException failure) {
            Log.warn(checks.about("could not unregister its MBean."), failure);
        }
    }

    public void unregisterAll() {
        for (Kind kind : Kind.values()) {
            unregister(kind);
        }
    }
}
