package dev.larder.examples.basics;

import static java.util.Objects.requireNonNull;

import dev.larder.CacheView;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.RequestOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import javax.cache.Caching;

/** Two callers read one catalogue: browsing may show a price that is minutes old, but the checkout may not. */
public final class Catalogue {
    private static final int PRODUCT = 1;

    private final Shop shop;
    private final CacheView<Integer, Product> browsing;
    private final CacheView<Integer, Product> checkout;

    /** Stands in for the clock, so that the example need not wait. */
    private final AtomicLong seconds = new AtomicLong();

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    private Catalogue(Shop shop, CacheManager manager) {
        this.shop = shop;
        var configuration = new LarderConfiguration<Integer, Product>()
                .setCacheLoaderFactory(() -> new ProductLoader(shop))
                .setReadThrough(true)
                .setTicker(() -> TimeUnit.SECONDS.toNanos(seconds.get()));
        LarderCache<Integer, Product> products =
                manager.createCache("catalogue", configuration).unwrap(LarderCache.class);
        // snippet: bounds
        CacheView<Integer, Product> browsing =
                products.with(RequestOptions.defaults().withMaxStaleness(Duration.ofMinutes(5)));
        CacheView<Integer, Product> checkout =
                products.with(RequestOptions.defaults().withMaxStaleness(Duration.ofSeconds(10)));
        // end snippet
        this.browsing = browsing;
        this.checkout = checkout;
    }

    public static void main(String[] args) {
        try (Shop shop = new Shop(IntStream.of(PRODUCT));
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            new Catalogue(shop, manager).changeThePriceBehindTheCache();
        }
    }

    private void changeThePriceBehindTheCache() {
        read(0, "browsing", browsing);
        read(5, "checkout", checkout);

        shop.update("update product set price = 1200");
        System.out.println("The price rises to 1200 in the database");

        read(60, "browsing", browsing);
        read(60, "checkout", checkout);
        read(61, "browsing", browsing);
    }

    private void read(long atSecond, String caller, CacheView<Integer, Product> view) {
        seconds.set(atSecond);
        long queriesBefore = shop.queries();
        Product product = requireNonNull(view.get(PRODUCT));
        String origin = shop.queries() == queriesBefore ? "cache" : "database";
        System.out.println(
                "At " + atSecond + " s " + caller + " reads " + product.priceInCents() + " from the " + origin);
    }
}
