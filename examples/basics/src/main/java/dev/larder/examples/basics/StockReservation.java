package dev.larder.examples.basics;

import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.integration.CacheWriter;

/** More buyers than there is stock reserve one product at once. A lock keeps the shop from selling what it lacks. */
public final class StockReservation {
    private static final int PRODUCT = 1;
    private static final int BUYERS = 250;

    private final Shop shop;
    private final LarderCache<Integer, Product> products;

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    private StockReservation(Shop shop, CacheManager manager) {
        this.shop = shop;
        var configuration = new LarderConfiguration<Integer, Product>()
                .setCacheWriterFactory(() -> new ProductWriter(shop))
                .setWriteThrough(true);
        // snippet: unwrap
        Cache<Integer, Product> cache = manager.createCache("stock", configuration);
        LarderCache<Integer, Product> products = cache.unwrap(LarderCache.class);
        // end snippet
        this.products = products;
    }

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        try (Shop shop = new Shop(IntStream.of(PRODUCT));
                CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            StockReservation stock = new StockReservation(shop, manager);
            int reserved = Crowd.successes(BUYERS, () -> stock.reserve(PRODUCT));

            System.out.println(BUYERS + " buyers reserved " + reserved + " of " + Shop.INITIAL_STOCK + " units");
            System.out.println("In the database: " + shop.find(PRODUCT));
        }
    }

    // snippet: reserve
    boolean reserve(int id) {
        Duration lease = Duration.ofSeconds(30);
        Duration wait = Duration.ofSeconds(30);
        try (EntryLock<Product> lock = products.lock(id, lease, wait)) {
            Product cached = lock.value();
            Product product = cached != null ? cached : shop.find(id);
            if (product == null || product.stock() == 0) {
                return false; // Closing the lock releases it.
            }
            lock.putAndUnlock(product.withStock(product.stock() - 1)); // Writes through to the database.
            return true;
        }
    }
    // end snippet

    private record ProductWriter(Shop shop) implements CacheWriter<Integer, Product> {
        @Override
        public void write(Cache.Entry<? extends Integer, ? extends Product> entry) {
            shop.save(entry.getValue());
        }

        @Override
        public void delete(Object id) {
            shop.update("delete from product where id = ?", id);
        }

        // After a failure, JCache takes what is left in the collection as not written.
        @Override
        public void writeAll(Collection<Cache.Entry<? extends Integer, ? extends Product>> entries) {
            for (var pending = entries.iterator(); pending.hasNext(); pending.remove()) {
                write(pending.next());
            }
        }

        @Override
        public void deleteAll(Collection<?> ids) {
            for (var pending = ids.iterator(); pending.hasNext(); pending.remove()) {
                delete(pending.next());
            }
        }
    }
}
