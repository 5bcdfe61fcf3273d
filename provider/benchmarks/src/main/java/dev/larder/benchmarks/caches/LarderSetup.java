package dev.larder.benchmarks.caches;

import dev.larder.LarderConfiguration;
import javax.cache.configuration.Configuration;

final class LarderSetup {
    private LarderSetup() {}

    static <K, V> Configuration<K, V> configuration(CacheSpec<K, V> spec) {
        LarderConfiguration<K, V> configuration =
                new LarderConfiguration<K, V>().setTicker(spec.ticker).setEvictionPolicy(spec.policy);
        spec.applyTo(configuration);
        if (spec.customPolicy == null) {
            configuration.setExpiry(spec.expiry);
        }
        if (spec.maxEntries > 0) {
            configuration.setMaxEntries(spec.maxEntries);
        }
        if (spec.maxBytes > 0) {
            configuration.setMaxBytes(spec.maxBytes).setWeigher((key, value) -> CacheSpec.weigh(value));
        }
        return configuration;
    }
}
