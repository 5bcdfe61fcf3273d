package dev.larder.internal.store;

import dev.larder.LarderConfiguration;
import dev.larder.Ticker;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.footprint.MemoryBudget;
import java.util.function.LongFunction;

/**
 * What the core gives a store of another module.
 *
 * @param loader resolves the classes of keys and values
 * @param heapCopier copies objects within the heap
 * @param budget the heap that the manager's caches without a bound share
 * @param heapStores opens a heap store of at most so many entries within the budget, which copies nothing and reports to nobody
 */
public record StoreContext(
        String cacheName,
        LarderConfiguration<?, ?> configuration,
        ClassLoader loader,
        Lifetimes lifetimes,
        StoreObserver observer,
        Copier heapCopier,
        MemoryBudget budget,
        LongFunction<Store> heapStores) {
    /** The clock that a configuration's ticker stands for. */
    public static Clock clockOf(Ticker ticker) {
        if (ticker.equals(Ticker.system())) {
            return Clock.system();
        }
        return ticker.equals(Ticker.coarse()) ? Clock.coarse() : Clock.custom(ticker::nanos);
    }
}
