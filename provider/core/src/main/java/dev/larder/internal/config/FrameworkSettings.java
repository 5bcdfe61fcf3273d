package dev.larder.internal.config;

import dev.larder.internal.config.format.Classes;
import dev.larder.internal.config.format.LarderFormat;
import dev.larder.internal.support.ContextLoader;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import javax.cache.configuration.MutableConfiguration;

/**
 * How a framework, such as the Spring Boot starter, hands a manager the {@code larder.*} keys of its own environment.
 *
 * <p>These keys override the files. System properties are not read, since the framework has merged them into its keys.
 * An unknown key is an error. A heap cache that only they declare stores by reference unless a setting says otherwise,
 * as a framework's own in-memory caches do.
 */
public final class FrameworkSettings {
    /** The manager property that marks the others as a framework's. Its value names them in messages. */
    static final String ORIGIN = "dev.larder.framework.origin";

    /** The manager property that lists, with commas, packages that every cache on Redis allows. */
    static final String PACKAGES = "dev.larder.framework.packages";

    /**
     * The manager property that holds a Caffeine spec. It overrides the files, and the {@code larder.*} keys override
     * it.
     */
    public static final String CAFFEINE_SPEC = "spring.cache.caffeine.spec";

    /** The manager property whose presence switches statistics on, wherever nothing switches them off. */
    public static final String STATISTICS = "dev.larder.framework.statistics";

    private FrameworkSettings() {}

    /** The keys of the {@code larder} block. */
    public static Set<String> managerKeys() {
        return LarderFormat.managerKeys();
    }

    /** The path of every key of a cache, such as {@code expiry} and {@code expiry.time}. */
    public static Set<String> cacheKeys() {
        return new LarderFormat(new Classes(ContextLoader.own())).cacheKeys();
    }

    /** Whether the property begins like one of Larder's, and so is not just named after it. */
    public static boolean isMeantForLarder(String property) {
        return LarderFormat.isMeantForLarder(property);
    }

    /**
     * The properties to pass to {@code getCacheManager}.
     *
     * @param origin what messages call these keys, such as "Spring property"
     * @param keys whole paths such as {@code larder.defaults.max-entries}, with their values
     * @param applicationPackages added to the allowed packages of every cache on Redis
     */
    public static Properties properties(String origin, Map<String, String> keys, List<String> applicationPackages) {
        Properties properties = new Properties();
        properties.putAll(keys);
        properties.setProperty(ORIGIN, origin);
        properties.setProperty(PACKAGES, String.join(",", applicationPackages));
        return properties;
    }

    /**
     * The configuration for a cache that a framework creates because it is missing. The cache stores by reference,
     * unless a setting says otherwise, a file declares it, or it is on Redis or on disk.
     */
    public static <K, V> MutableConfiguration<K, V> onDemand() {
        return new OnDemand<>();
    }

    static final class OnDemand<K, V> extends MutableConfiguration<K, V> {
        private static final long serialVersionUID = 1L;
    }
}
