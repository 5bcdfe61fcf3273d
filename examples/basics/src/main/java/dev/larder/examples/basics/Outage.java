package dev.larder.examples.basics;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.integration.CacheLoaderException;

/** The database stops in mid-run. Two caches want a price no older than a minute, and only one of them keeps serving. */
public final class Outage {
    private static final int PRODUCT = 1;
    private static final int SECONDS_BETWEEN_READS = 30;
    private static final int READS = 20;

    /** Stands in for the clock, so that the example need not wait. */
    private final AtomicLong seconds = new AtomicLong();

    private final Cache<Integer, Product> expiring;
    private final Cache<Integer, Product> refreshing;

    private Outage(Shop shop, CacheManager manager) {
        expiring = manager.createCache("expiring", over(shop).setExpiry(Expiry.absolute(Duration.ofMinutes(1))));
        LarderConfiguration<Integer, Product> configuration = over(shop);
        // snippet: refresh
        configuration.setRefreshAfter(Duration.ofMinutes(1)).setExpiry(Expiry.absolute(Duration.ofHours(1)));
        // end snippet
        refreshing = manager.createCache("refreshing", configuration);
    }

    private LarderConfiguration<Integer, Product> over(Shop shop) {
        return new LarderConfiguration<Integer, Product>()
                .setCacheLoaderFactory(() -> new ProductLoader(shop))
                .setReadThrough(true)
                .setTicker(() -> TimeUnit.SECONDS.toNanos(seconds.get()));
    }

    public static void main(String[] args) {
        try (Shop shop = new Shop(IntStream.of(PRODUCT));
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            Outage outage = new Outage(shop, manager);
            outage.read("While the database is up");
            shop.update("shutdown");
            outage.read("In ten minutes without it");
        }
    }

    private void read(String when) {
        int withExpiry = 0;
        int withRefresh = 0;
        for (int read = 0; read < READS; read++) {
            seconds.addAndGet(SECONDS_BETWEEN_READS);
            withExpiry += serves(expiring) ? 1 : 0;
            withRefresh += serves(refreshing) ? 1 : 0;
        }
        System.out.printf(
                "%s: expiry alone served %d of %d reads, and refresh-after %d%n", when, withExpiry, READS, withRefresh);
    }

    private static boolean serves(Cache<Integer, Product> cache) {
        try {
            return cache.get(PRODUCT) != null;
        } catch (CacheLoaderException databaseDown) {
            return false;
        }
    }
}
