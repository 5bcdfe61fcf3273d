package dev.larder.benchmarks.annotations;

import java.util.concurrent.atomic.LongAdder;
import javax.cache.annotation.CacheResult;

/** The bean that every contender intercepts. Its results are Strings, which cost the peers least to store by value. */
public class Prices {
    static final String CACHE = "prices";

    private final LongAdder calls = new LongAdder();

    @CacheResult(cacheName = CACHE)
    public String of(String product) {
        calls.increment();
        return product + " costs 12.00";
    }

    @CacheResult(cacheName = CACHE)
    public String of(String product, int quantity) {
        calls.increment();
        return quantity + " of " + product + " cost 12.00 each";
    }

    /** How many calls were not served from the cache. */
    public long misses() {
        return calls.sum();
    }
}
