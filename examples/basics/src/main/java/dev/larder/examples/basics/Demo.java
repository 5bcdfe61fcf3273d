package dev.larder.examples.basics;

import dev.larder.CacheMetrics;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.IntConsumer;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Serves requests for products from a read-through cache in front of H2, and reports what the cache saved. */
public final class Demo {
    static final int CAPACITY = 10_000;

    private static final int PRODUCTS = 50_000;
    private static final int REQUESTS = 1_000_000;

    private Demo() {}

    /** Replays the trace file that is given as the argument, or else a made-up workload. */
    public static void main(String[] args) {
        try {
            if (args.length > 1) {
                throw new IOException("Expected at most one argument, the trace file, but got " + args.length + ".");
            }
            int[] requests = args.length == 0 ? Workload.zipf(PRODUCTS, REQUESTS) : Workload.trace(Path.of(args[0]));
            System.out.print(run(requests).describe());
        } catch (IOException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    static Report run(int[] requests) {
        int[] ids = Arrays.stream(requests).distinct().toArray();
        try (Shop shop = new Shop(Arrays.stream(ids));
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            // snippet: read-through
            var configuration = new LarderConfiguration<Integer, Product>()
                    .setTypes(Integer.class, Product.class)
                    .setMaxEntries(CAPACITY)
                    .setCacheLoaderFactory(() -> new ProductLoader(shop))
                    .setReadThrough(true)
                    .setStatisticsEnabled(true);
            Cache<Integer, Product> products = manager.createCache("products", configuration);
            // end snippet

            double perSecond = requestsPerSecond(requests, products::get);
            LarderCache<?, ?> larder = products.unwrap(LarderCache.class);
            String provider = manager.getCachingProvider().getClass().getName();
            return new Report(provider, ids.length, larder.metrics(), shop.queries(), perSecond);
        }
    }

    private static double requestsPerSecond(int[] requests, IntConsumer read) {
        long start = System.nanoTime();
        for (int id : requests) {
            read.accept(id);
        }
        return requests.length * 1e9 / (System.nanoTime() - start);
    }

    record Report(String provider, int products, CacheMetrics metrics, long queries, double requestsPerSecond) {
        long queriesSaved() {
            return metrics.requests() - queries;
        }

        String describe() {
            return String.format(
                    Locale.ROOT,
                    """
                    Provider       %s
                    Requests       %,d for %,d products, with room for %,d
                    Hit rate       %.2f%%
                    Evictions      %,d
                    Queries run    %,d
                    Queries saved  %,d
                    Throughput     %,.0f requests a second, on one thread, queries included
                    """,
                    provider,
                    metrics.requests(),
                    products,
                    CAPACITY,
                    100 * metrics.itemHitRate(),
                    metrics.evictedEntries(),
                    queries,
                    queriesSaved(),
                    requestsPerSecond);
        }
    }
}
