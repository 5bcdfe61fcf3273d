package dev.larder.benchmarks.frameworks;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Probe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;

/** Finds out whether each provider's default cache really stores by value: 1 under its label if so, else 0. */
final class CopyCheck implements Probe {
    @Override
    public Map<String, Double> measure(List<String> arguments) {
        Map<String, Double> copies = new HashMap<>();
        for (Provider provider : Provider.values()) {
            try (CacheManager manager = provider.newManager()) {
                Cache<Long, Customer> cache = manager.createCache("customers", new MutableConfiguration<>());
                Customer written = new Customer(0);
                cache.put(0L, written);
                written.orders++;
                cache.get(0L).orders++;
                copies.put(provider.label(), cache.get(0L).orders == 0 ? 1.0 : 0.0);
            }
        }
        return copies;
    }
}
