package dev.larder.benchmarks.memory;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Claims;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.harness.Probe;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** The growth of the live heap for each entry of a cache, whose keys and value existed before. */
final class HeapProbe implements Probe {
    static final String BYTES = "bytes";

    private static final Integer VALUE = 1_000;

    @Override
    public Map<String, Double> measure(List<String> arguments) {
        String contender = arguments.get(0);
        int entries = Integer.parseInt(arguments.get(1));
        boolean expiring = Boolean.parseBoolean(arguments.get(2));
        List<String> keys = IntStream.range(0, entries + entries / 5)
                .mapToObj(id -> "product:" + id)
                .toList();
        try {
            double bytes = contender.equals(Scenario.MAP)
                    ? ofMap(keys.subList(0, entries))
                    : contender.equals(Scenario.ADAPTIVE)
                            ? ofCache(Provider.LARDER, EvictionPolicy.ADAPTIVE, keys, entries, expiring)
                            : ofCache(Provider.valueOf(contender), EvictionPolicy.LRU, keys, entries, expiring);
            return Map.of(BYTES, bytes);
        } finally {
            Reference.reachabilityFence(keys);
        }
    }

    private static double ofMap(List<String> keys) {
        long before = liveBytes();
        Map<String, Integer> map = new ConcurrentHashMap<>();
        keys.forEach(key -> map.put(key, VALUE));
        return (double) (liveBytes() - before) / map.size();
    }

    /** The cache is read and overfilled, so that whatever it keeps for eviction exists and is counted. */
    private static double ofCache(
            Provider provider, EvictionPolicy policy, List<String> keys, int entries, boolean expiring) {
        CacheManager manager = provider.newManager();
        CacheSpec<String, Integer> spec = CacheSpec.of(String.class, Integer.class)
                .policy(policy)
                .expiry(expiring ? Expiry.absolute(Duration.ofMinutes(10)) : Expiry.never());
        // What a provider sets up once is no part of an entry.
        use(provider.createCache(manager, "first", spec.maxEntries(10)), keys.subList(0, 100));
        long before = liveBytes();
        Cache<String, Integer> cache = provider.createCache(manager, "measured", spec.maxEntries(entries));
        use(cache, keys);
        Claims.checkBound(cache, entries);
        long grown = liveBytes() - before;
        long held = keys.stream().filter(cache::containsKey).count();
        Claims.require(held >= entries * 0.99, "holds its entries");
        return (double) grown / held;
    }

    private static void use(Cache<String, Integer> cache, List<String> keys) {
        for (String key : keys) {
            cache.put(key, VALUE);
            cache.get(key);
        }
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
