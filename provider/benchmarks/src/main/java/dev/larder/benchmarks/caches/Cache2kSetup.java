package dev.larder.benchmarks.caches;

import dev.larder.Expiry;
import java.util.concurrent.TimeUnit;
import javax.cache.configuration.Configuration;
import javax.cache.expiry.Duration;
import javax.cache.expiry.TouchedExpiryPolicy;
import org.cache2k.Cache2kBuilder;
import org.cache2k.jcache.ExtendedMutableConfiguration;
import org.cache2k.jcache.JCacheConfig;

final class Cache2kSetup {
    private static final long DEFAULT_TIMER_LAG_MILLIS = 1_000;

    private Cache2kSetup() {}

    static <K, V> Configuration<K, V> configuration(CacheSpec<K, V> spec) {
        Cache2kBuilder<K, V> builder = Cache2kBuilder.of(spec.keyType, spec.valueType)
                .disableStatistics(!spec.statistics)
                .with(
                        JCacheConfig.class,
                        jcache -> jcache.copyAlwaysIfRequested(spec.byValue)
                                .supportOnlineListenerAttachment(spec.takesListeners));
        if (spec.maxBytes > 0) {
            builder.maximumWeight(spec.maxBytes).weigher((key, value) -> CacheSpec.weigh(value));
        } else {
            builder.entryCapacity(spec.maxEntries > 0 ? spec.maxEntries : Long.MAX_VALUE);
        }
        long millis = spec.expiry.time().toMillis();
        if (millis > 0 && millis < DEFAULT_TIMER_LAG_MILLIS) {
            builder.timerLag(millis / 4, TimeUnit.MILLISECONDS);
        }
        if (spec.expiresNatively(Expiry.Kind.ABSOLUTE)) {
            builder.expireAfterWrite(millis, TimeUnit.MILLISECONDS);
        }
        ExtendedMutableConfiguration<K, V> configuration = ExtendedMutableConfiguration.of(builder);
        spec.applyTo(configuration);
        if (spec.expiresNatively(Expiry.Kind.SLIDING)) {
            // The nearest native setting, idleScanTime, sets no deadline.
            configuration.setExpiryPolicyFactory(
                    TouchedExpiryPolicy.factoryOf(new Duration(TimeUnit.MILLISECONDS, millis)));
        }
        return configuration;
    }
}
