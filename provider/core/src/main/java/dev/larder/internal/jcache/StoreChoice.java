package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreObserver;

/**
 * The store that a manager has chosen for a cache.
 *
 * @param onHeap whether it is the heap, where no call waits for I/O and no other node writes
 * @param weighs whether it needs to be told the weight of each value
 */
public record StoreChoice(boolean onHeap, boolean weighs, Opener opener) {
    @FunctionalInterface
    public interface Opener {
        Store open(Clock clock, Lifetimes lifetimes, StoreObserver observer);
    }
}
