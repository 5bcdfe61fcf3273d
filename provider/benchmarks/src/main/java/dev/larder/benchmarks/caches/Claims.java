package dev.larder.benchmarks.caches;

import dev.larder.Expiry;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.Configuration;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/**
 * Checks by behaviour that a provider's cache has the bound, expiry and copying that its row claims. This runs after
 * the measurement, on a miniature of the cache, so that the JIT's profile is of the measured work alone.
 */
public final class Claims {
    private static final int BOUND = 16;
    private static final Duration LIFETIME = Duration.ofMillis(40);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Claims() {}

    static void check(Provider provider, CacheManager manager, CacheSpec<Object, Object> spec, Keys keys, Values values)
            throws JMException {
        Object value = values.make();
        long bytes = spec.maxBytes == 0 ? 0 : (long) BOUND * CacheSpec.weigh(value);
        try (Cache<Object, Object> lasting =
                provider.createCache(manager, "lasting", spec.miniature(BOUND, bytes, Duration.ofHours(1)))) {
            checkCopying(lasting, spec, keys.make(0), value, values.isMutable());
            require(countsGets(lasting) == spec.statistics, "has statistics as stated");
            if (spec.maxEntries > 0 || spec.maxBytes > 0) {
                for (int id = 0; id < 3 * BOUND; id++) {
                    lasting.put(keys.make(id), value);
                }
                checkBound(lasting, BOUND);
                require(count(lasting) >= BOUND / 2, "uses its bound");
            }
        }
        if (spec.expiry.kind() != Expiry.Kind.NEVER) {
            try (Cache<Object, Object> brief =
                    provider.createCache(manager, "brief", spec.miniature(BOUND, bytes, LIFETIME))) {
                checkExpiry(brief, spec.expiry.kind(), keys.make(0), value);
            }
        }
    }

    /** Some providers evict in the background, or a little late. */
    public static void checkBound(Cache<?, ?> cache, long bound) {
        eventually(() -> count(cache) <= bound + bound / 100, "keeps to its bound");
    }

    public static long count(Cache<?, ?> cache) {
        long entries = 0;
        for (Cache.Entry<?, ?> entry : cache) {
            entries += entry == null ? 0 : 1;
        }
        return entries;
    }

    public static void require(boolean holds, String claim) {
        if (!holds) {
            throw new IllegalStateException("The row claims a cache that " + claim + ", but this one does not.");
        }
    }

    @SuppressWarnings({"ReferenceEquality", "unchecked"}) // Identity is what is checked, and a class literal is raw.
    private static void checkCopying(
            Cache<Object, Object> cache, CacheSpec<?, ?> spec, Object key, Object value, boolean mutable) {
        cache.put(key, value);
        Object first = cache.get(key);
        require(first != null, "keeps what is put");
        if (!spec.byValue) {
            require(first == value, "stores by reference");
        } else if (mutable) {
            require(first != value && first != cache.get(key), "copies on every read");
        } else {
            Configuration<?, ?> configuration = cache.getConfiguration(Configuration.class);
            require(configuration.isStoreByValue(), "stores by value");
        }
    }

    private static boolean countsGets(Cache<?, ?> cache) throws JMException {
        ObjectName pattern = new ObjectName("javax.cache:type=CacheStatistics,Cache=" + cache.getName() + ",*");
        for (MBeanServer server : MBeanServerFactory.findMBeanServer(null)) {
            for (ObjectName statistics : server.queryNames(pattern, null)) {
                if ((Long) server.getAttribute(statistics, "CacheGets") > 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void checkExpiry(Cache<Object, Object> cache, Expiry.Kind kind, Object key, Object value) {
        long start = System.nanoTime();
        cache.put(key, value);
        if (kind == Expiry.Kind.ABSOLUTE) {
            eventually(() -> cache.get(key) == null, "expires an entry that is being read");
            return;
        }
        // The entry may only be lost after a gap between reads, which a busy machine can cause.
        long used = start;
        while (used - start < 2 * LIFETIME.toNanos()) {
            long now = System.nanoTime();
            if (cache.get(key) == null) {
                require(System.nanoTime() - used > LIFETIME.toNanos() / 2, "keeps an entry that is being read");
                cache.put(key, value);
            }
            used = now;
        }
        eventually(() -> !cache.containsKey(key), "expires an idle entry");
    }

    private static void eventually(BooleanSupplier holds, String claim) {
        long start = System.nanoTime();
        while (!holds.getAsBoolean()) {
            require(System.nanoTime() - start < PATIENCE.toNanos(), claim);
            LockSupport.parkNanos(1_000_000);
        }
    }
}
