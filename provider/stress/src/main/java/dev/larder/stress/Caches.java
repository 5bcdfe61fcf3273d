package dev.larder.stress;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Ticker;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Caching;

/** Most tests share one cache and give each trial keys of its own, since millions of trials are needed. */
final class Caches {
    /** Far more than the trials that are alive at one time. */
    static final int ROOMY = 1 << 20;

    private static final AtomicLong NUMBERS = new AtomicLong();

    private Caches() {}

    static long unique() {
        return NUMBERS.incrementAndGet();
    }

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    static <K, V> LarderCache<K, V> byReference(int maxEntries, Ticker ticker) {
        LarderConfiguration<K, V> configuration = new LarderConfiguration<>();
        configuration
                .setMaxEntries(maxEntries)
                .setExpiry(Expiry.never())
                .setTicker(ticker)
                .setStoreByValue(false);
        return Caching.getCachingProvider()
                .getCacheManager()
                .createCache("stress-" + unique(), configuration)
                .unwrap(LarderCache.class);
    }
}
