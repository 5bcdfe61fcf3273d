package dev.larder.jcache.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.MapSource;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.random.RandomGenerator;
import javax.cache.CacheManager;
import javax.cache.configuration.MutableConfiguration;

/**
 * A cache under the memory budget whose keys never come back, so that anything kept for a key shows as growth: entries
 * with and without timeouts, abandoned locks, and loads that find nothing.
 */
final class Flood implements Workload {
    private final MapSource<Long, byte[]> emptySource = new MapSource<>();
    private final AtomicLong keys = new AtomicLong();
    private final LarderCache<Long, byte[]> cache;

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    Flood(CacheManager manager, EvictionPolicy policy) {
        LarderConfiguration<Long, byte[]> plain = new LarderConfiguration<>(new MutableConfiguration<>());
        cache = manager.createCache(
                        "flood-" + policy,
                        emptySource.readThrough(plain).setEvictionPolicy(policy).setStatisticsEnabled(true))
                .unwrap(LarderCache.class);
    }

    @Override
    public void step(RandomGenerator random) {
        long key = keys.incrementAndGet();
        switch (random.nextInt(6)) {
            case 0 -> cache.put(key, valueOf(key));
            case 1 -> cache.put(key, valueOf(key), Duration.ofDays(1));
            case 2 -> cache.put(key, valueOf(key), Duration.ofMillis(1));
            case 3 ->
                assertThat(cache.lock(key, Duration.ofMillis(1), Duration.ZERO).value())
                        .isNull();
            case 4 -> emptySource.forgetCalls();
            default -> {
                long earlier = key - random.nextInt(50_000);
                byte[] value = cache.get(earlier);
                assertThat(value == null || Arrays.equals(value, valueOf(earlier)))
                        .as("A value belongs to its key")
                        .isTrue();
            }
        }
    }

    @Override
    public void verify() {
        assertThat(cache.metrics().bytes())
                .as("Bytes under the budget, give or take the error of a sample")
                .isLessThanOrEqualTo(Runtime.getRuntime().maxMemory() * 2 / 5);
    }

    private static byte[] valueOf(long key) {
        byte[] value = new byte[Math.floorMod(key * 7919, 4096)];
        Arrays.fill(value, (byte) key);
        return value;
    }
}
