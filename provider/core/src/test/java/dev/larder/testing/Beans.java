package dev.larder.testing;

import java.lang.management.ManagementFactory;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.JMX;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** The standard MBeans, found as a monitoring tool finds them. */
public final class Beans {
    private Beans() {}

    public static CacheStatisticsMXBean statistics(Cache<?, ?> cache) {
        String manager = cache.getCacheManager().getURI().toString().replace(':', '.');
        ObjectName name =
                parse("javax.cache:type=CacheStatistics,CacheManager=" + manager + ",Cache=" + cache.getName());
        return JMX.newMXBeanProxy(ManagementFactory.getPlatformMBeanServer(), name, CacheStatisticsMXBean.class);
    }

    /** The names of all beans in JCache's domain. */
    public static Set<ObjectName> registered() {
        return ManagementFactory.getPlatformMBeanServer().queryNames(parse("javax.cache:*"), null);
    }

    private static ObjectName parse(String name) {
        try {
            return new ObjectName(name);
        } catch (MalformedObjectNameException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
