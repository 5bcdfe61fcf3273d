package dev.larder.model.checking;

import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Background;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import javax.cache.CacheManager;

/** A fresh cache for one run of a race, and everything that the race's steps may touch. */
final class Rig {
    private static final int CACHES_IN_A_MANAGER = 100;

    private static CacheManager manager;
    private static int caches;

    final FakeTicker ticker = new FakeTicker();
    final MapSource<Integer, Integer> source = new MapSource<>();
    final RecordingListener<Integer, Integer> listener = new RecordingListener<>();
    final Queue<String> removals = new ConcurrentLinkedQueue<>();
    final ManualScheduler scheduler = new ManualScheduler();
    final LarderCache<Integer, Integer> cache;

    // For results that outlive one step.
    EntryLock<Integer> lock;
    CompletableFuture<Integer> future;

    /**
     * The cache is never closed: the checker abandons a run wherever it likes, so locks may stay taken. It has a bound,
     * which keeps it out of the JVM's memory budget, so that nothing refers to it once its manager is dropped.
     */
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    Rig(BiConsumer<Rig, LarderConfiguration<Integer, Integer>> configure) {
        Background.replaceScheduler(scheduler);
        LarderConfiguration<Integer, Integer> configuration = new LarderConfiguration<>();
        configuration
                .setTicker(ticker)
                .setExpiry(Expiry.never())
                .setMaxEntries(200)
                .setStoreByValue(false);
        configure.accept(this, configuration);
        cache = nextManager().createCache("race-" + caches, configuration).unwrap(LarderCache.class);
    }

    private static CacheManager nextManager() {
        if (caches++ % CACHES_IN_A_MANAGER == 0) {
            manager = new LarderCachingProvider().getCacheManager();
        }
        return manager;
    }

    void advanceSeconds(int seconds) {
        ticker.advance(Duration.ofSeconds(seconds));
    }

    /** One round of the timer, and the work that it or anybody else has asked for. */
    void runBackground() {
        scheduler.tick();
        scheduler.runWaiting();
    }
}
