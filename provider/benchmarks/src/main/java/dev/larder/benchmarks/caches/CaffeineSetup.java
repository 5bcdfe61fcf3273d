package dev.larder.benchmarks.caches;

import com.github.benmanes.caffeine.cache.Weigher;
import com.github.benmanes.caffeine.jcache.configuration.CaffeineConfiguration;
import dev.larder.Expiry;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import javax.cache.configuration.Configuration;
import javax.cache.configuration.MutableConfiguration;

final class CaffeineSetup {
    private CaffeineSetup() {}

    static <K, V> Configuration<K, V> configuration(CacheSpec<K, V> spec) {
        MutableConfiguration<K, V> standard = new MutableConfiguration<>();
        spec.applyTo(standard);
        CaffeineConfiguration<K, V> configuration = new CaffeineConfiguration<>(standard);
        if (spec.maxEntries > 0) {
            configuration.setMaximumSize(OptionalLong.of(spec.maxEntries));
        }
        if (spec.maxBytes > 0) {
            Weigher<K, V> weigher = (key, value) -> CacheSpec.weigh(value);
            configuration.setMaximumWeight(OptionalLong.of(spec.maxBytes));
            configuration.setWeigherFactory(Optional.of(CacheSpec.factoryOf(weigher)));
        }
        if (spec.evictingInCaller) {
            Executor caller = Runnable::run;
            configuration.setExecutorFactory(CacheSpec.factoryOf(caller));
        }
        OptionalLong nanos = OptionalLong.of(spec.expiry.time().toNanos());
        if (spec.expiresNatively(Expiry.Kind.ABSOLUTE)) {
            configuration.setExpireAfterWrite(nanos);
        }
        if (spec.expiresNatively(Expiry.Kind.SLIDING)) {
            configuration.setExpireAfterAccess(nanos);
        }
        return configuration;
    }
}
