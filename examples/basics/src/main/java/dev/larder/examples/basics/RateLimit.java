package dev.larder.examples.basics;

import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.grid.jcache.Bucket4jJCache;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;

/**
 * Bucket4j keeps its token buckets in a cache. A lost update or a lost entry would grant tokens that do not exist, so
 * the count is exact only if {@code invoke} is atomic and a cache with no stated bound forgets nothing.
 */
public final class RateLimit {
    private RateLimit() {}

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        report(1, 10_000);
        report(5_000, 4);
    }

    private static void report(int clients, int tokensEach) throws InterruptedException, ExecutionException {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            // snippet: bucket4j
            Cache<String, byte[]> states = manager.createCache(
                    "buckets", new MutableConfiguration<String, byte[]>().setTypes(String.class, byte[].class));
            ProxyManager<String> buckets =
                    Bucket4jJCache.entryProcessorBasedBuilder(states).build();
            // end snippet
            BucketConfiguration daily = BucketConfiguration.builder()
                    .addLimit(limit -> limit.capacity(tokensEach).refillIntervally(tokensEach, Duration.ofDays(1)))
                    .build();

            int tokens = clients * tokensEach;
            AtomicInteger turn = new AtomicInteger();
            int granted = Crowd.successes(2 * tokens, () -> {
                String client = "client-" + turn.getAndIncrement() % clients;
                return buckets.getProxy(client, () -> daily).tryConsume(1);
            });
            System.out.println("Granted " + granted + " of " + 2 * tokens + " requests, with " + clients + " x "
                    + tokensEach + " tokens");
        }
    }
}
