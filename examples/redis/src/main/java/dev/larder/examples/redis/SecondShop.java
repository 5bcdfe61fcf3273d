package dev.larder.examples.redis;

import javax.cache.CacheManager;
import javax.cache.Caching;

/** The second JVM, which sells from the stock at the URI that it is given. */
public final class SecondShop {
    static final int SALES = 300;

    private SecondShop() {}

    public static void main(String[] arguments) {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            Stock.sell(Stock.open(manager, arguments[0]), SALES);
        }
    }
}
