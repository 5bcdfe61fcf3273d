package dev.larder.model;

import static java.time.Duration.ofSeconds;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.MapSource;
import dev.larder.testing.Task;
import dev.larder.testing.TestCaches;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Lincheck runs each group of operations on several threads, and looks for a result that no order of them explains.
 *
 * <p>These runs have real threads, the real background and random scenarios. The package {@code checking} instead
 * searches the interleavings of chosen scenarios.
 */
class LinearizabilityTest {
    private static final Expiry THREE_TICKS = Expiry.absolute(ofSeconds(3));
    private static final int UNBOUNDED = Integer.MAX_VALUE;
    private static final int SMALL_BOUND = 2;

    private static CacheManager manager;

    @BeforeEach
    void openManager() {
        manager = Caching.getCachingProvider()
                .getCacheManager(TestCaches.freshUri(), getClass().getClassLoader());
    }

    @AfterEach
    void closeManager() {
        manager.close();
    }

    @Test
    void jcacheOperationsAreLinearizable() {
        check(StandardOnCache.class, StandardOnModel.class);
    }

    @Test
    void extendedOperationsAreLinearizableWhileTimePasses() {
        check(ExtendedOnCache.class, ExtendedOnModel.class);
    }

    @Test
    void smallCacheInFrontOfASourceIsLinearizableWhateverItEvicts() {
        check(EvictingOnCache.class, EvictingOnModel.class);
    }

    private static void check(Class<?> cache, Class<?> model) {
        new StressOptions()
                .sequentialSpecification(model)
                .threads(2)
                .actorsBefore(3)
                .actorsPerThread(4)
                .actorsAfter(3)
                .iterations(Integer.getInteger("lincheck.scenarios", 30))
                .invocationsPerIteration(50)
                .check(cache);
    }

    /** Lincheck makes a subject for each run and never closes one, so each cache replaces the one before. */
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    private static LarderCache<Integer, Integer> newCache(LarderConfiguration<Integer, Integer> configuration) {
        manager.destroyCache("lincheck");
        return manager.createCache("lincheck", configuration).unwrap(LarderCache.class);
    }

    private static Subject newSubject(LarderConfiguration<Integer, Integer> configuration) {
        FakeTicker ticker = new FakeTicker();
        return new RealCache(newCache(configuration.setTicker(ticker)), ticker);
    }

    private static LarderConfiguration<Integer, Integer> expiring(Expiry expiry) {
        return new LarderConfiguration<Integer, Integer>().setExpiry(expiry);
    }

    /** Bulk operations are left out, since JCache makes them atomic only key by key. */
    @Param(name = "key", gen = IntGen.class, conf = "1:2")
    @Param(name = "value", gen = IntGen.class, conf = "1:3")
    public abstract static class Standard {
        private final Subject subject;

        Standard(Subject subject) {
            this.subject = subject;
        }

        @Operation
        public Integer get(@Param(name = "key") int key) {
            return subject.get(key);
        }

        @Operation
        public boolean containsKey(@Param(name = "key") int key) {
            return subject.containsKey(key);
        }

        @Operation
        public void put(@Param(name = "key") int key, @Param(name = "value") int value) {
            subject.put(key, value, null);
        }

        @Operation
        public boolean putIfAbsent(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.putIfAbsent(key, value, null);
        }

        @Operation
        public Integer getAndPut(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.getAndPut(key, value);
        }

        @Operation
        public boolean replace(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.replace(key, value);
        }

        @Operation
        public boolean replaceIfEqual(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.replace(key, value, value + 1);
        }

        @Operation
        public Integer getAndReplace(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.getAndReplace(key, value);
        }

        @Operation
        public boolean remove(@Param(name = "key") int key) {
            return subject.remove(key);
        }

        @Operation
        public boolean removeIfEqual(@Param(name = "key") int key, @Param(name = "value") int value) {
            return subject.remove(key, value);
        }

        @Operation
        public Integer getAndRemove(@Param(name = "key") int key) {
            return subject.getAndRemove(key);
        }

        @Operation
        public void asyncPut(@Param(name = "key") int key, @Param(name = "value") int value) {
            subject.asyncPut(key, value);
        }

        @Operation
        public boolean asyncRemove(@Param(name = "key") int key) {
            return subject.asyncRemove(key);
        }

        @Operation
        public Integer increment(@Param(name = "key") int key) {
            return subject.invoke(key, true);
        }
    }

    public static final class StandardOnCache extends Standard {
        public StandardOnCache() {
            super(newSubject(expiring(Expiry.never())));
        }
    }

    public static final class StandardOnModel extends Standard {
        public StandardOnModel() {
            super(new Model(Expiry.never(), UNBOUNDED));
        }
    }

    /**
     * A write takes its time when it starts, so the clock waits for the writes in flight. It does move during reads.
     * Each holder of locks and versions acts on one thread.
     */
    @Param(name = "value", gen = IntGen.class, conf = "1:9")
    @Param(name = "ticks", gen = IntGen.class, conf = "1:4")
    public abstract static class Extended {
        private static final int KEY = 1;

        private final Subject subject;
        private final ReadWriteLock clock = new ReentrantReadWriteLock();

        Extended(Subject subject) {
            this.subject = subject;
        }

        @Operation
        public void advance(@Param(name = "ticks") int ticks) {
            clock.writeLock().lock();
            try {
                subject.advance(ofSeconds(ticks));
            } finally {
                clock.writeLock().unlock();
            }
        }

        @Operation
        public Integer get() {
            return subject.get(KEY);
        }

        @Operation
        public Object put(@Param(name = "value") int value) {
            return change(() -> subject.put(KEY, value, null));
        }

        @Operation
        public Object putWithTimeout(@Param(name = "value") int value, @Param(name = "ticks") int ticks) {
            return change(() -> subject.put(KEY, value, ofSeconds(ticks)));
        }

        @Operation(nonParallelGroup = "first")
        public Object firstPutsAndUnlocks(@Param(name = "value") int value) {
            return change(() -> subject.putAndUnlock(1, value, null));
        }

        @Operation(nonParallelGroup = "second")
        public Object secondUnlocks(@Param(name = "ticks") int ticks) {
            return change(() -> subject.unlock(2, ticks > 2 ? ofSeconds(ticks) : null));
        }

        @Operation
        public Object putIfAbsent(@Param(name = "value") int value, @Param(name = "ticks") int ticks) {
            return write(() -> subject.putIfAbsent(KEY, value, ofSeconds(ticks)));
        }

        @Operation
        public Object remove() {
            return write(() -> subject.remove(KEY));
        }

        @Operation
        public Object resetTimeout(@Param(name = "ticks") int ticks) {
            return write(() -> subject.resetTimeout(KEY, ofSeconds(ticks)));
        }

        @Operation
        public Object getBounded(@Param(name = "ticks") int ticks) {
            return write(() -> subject.get(KEY, ofSeconds(ticks), null));
        }

        @Operation(nonParallelGroup = "first")
        public Object firstLocks(@Param(name = "ticks") int ticks) {
            return write(() -> subject.lock(1, KEY, ofSeconds(ticks)));
        }

        @Operation(nonParallelGroup = "second")
        public Object secondLocks(@Param(name = "ticks") int ticks) {
            return write(() -> subject.getAndLock(2, KEY, ofSeconds(ticks)));
        }

        @Operation(nonParallelGroup = "first")
        public Object firstReadsEntry() {
            return write(() -> subject.getEntry(1, KEY));
        }

        @Operation(nonParallelGroup = "first")
        public Object firstReplacesIfVersion(@Param(name = "value") int value) {
            return write(() -> subject.replaceIfVersion(1, value));
        }

        @Operation(nonParallelGroup = "first")
        public Object firstRemovesIfVersion() {
            return write(() -> subject.removeIfVersion(1));
        }

        private Object write(Supplier<?> call) {
            clock.readLock().lock();
            try {
                return Subject.outcome(call);
            } finally {
                clock.readLock().unlock();
            }
        }

        private Object change(Runnable call) {
            return write(() -> Subject.outcomeOf(call));
        }
    }

    public static final class ExtendedOnCache extends Extended {
        public ExtendedOnCache() {
            super(newSubject(expiring(THREE_TICKS).setMaxEntries(SMALL_BOUND)));
        }
    }

    public static final class ExtendedOnModel extends Extended {
        public ExtendedOnModel() {
            super(new Model(THREE_TICKS, SMALL_BOUND));
        }
    }

    /**
     * Racing uses may tie, so which entry is evicted is not promised. With read- and write-through that must not show:
     * whatever is evicted, expires, is refreshed or was not found, the cache acts as a map, and it ends within its bound.
     */
    @Param(name = "key", gen = IntGen.class, conf = "1:3")
    @Param(name = "value", gen = IntGen.class, conf = "1:9")
    @Param(name = "ticks", gen = IntGen.class, conf = "1:4")
    public static final class EvictingOnCache {
        private final FakeTicker ticker = new FakeTicker();
        private final LarderCache<Integer, Integer> cache = newCache(new MapSource<Integer, Integer>()
                .readAndWriteThrough(expiring(Expiry.sliding(ofSeconds(3)).atMost(ofSeconds(5)))
                        .setRefreshAfter(ofSeconds(2))
                        .setNotFoundTimeout(ofSeconds(4))
                        .setMaxEntries(SMALL_BOUND)
                        .setTicker(ticker)));

        @Operation
        public void advance(@Param(name = "ticks") int ticks) {
            ticker.advance(ofSeconds(ticks));
        }

        @Operation
        public Integer get(@Param(name = "key") int key) {
            return cache.get(key);
        }

        @Operation
        public Integer getBounded(@Param(name = "key") int key, @Param(name = "ticks") int ticks) {
            return cache.get(key, ofSeconds(ticks - 1));
        }

        @Operation
        public void put(@Param(name = "key") int key, @Param(name = "value") int value) {
            cache.put(key, value);
        }

        @Operation
        public void putWithTimeout(
                @Param(name = "key") int key, @Param(name = "value") int value, @Param(name = "ticks") int ticks) {
            cache.put(key, value, ofSeconds(ticks));
        }

        @Operation
        public void remove(@Param(name = "key") int key) {
            cache.remove(key);
        }

        @Operation
        public Integer increment(@Param(name = "key") int key) {
            return new RealCache(cache, ticker).invoke(key, true);
        }

        @Operation
        public Integer asyncGet(@Param(name = "key") int key) {
            return cache.async().get(key).join();
        }

        /** A refresh may still be storing its value. */
        @Validate
        public void staysWithinItsBound() {
            Task.eventually().until(() -> cache.metrics().entries() <= SMALL_BOUND);
        }
    }

    public static final class EvictingOnModel {
        private final Subject map = new Model(Expiry.never(), UNBOUNDED);

        public void advance(int ticks) {
            map.advance(ofSeconds(ticks));
        }

        public Integer get(int key) {
            return map.get(key);
        }

        public Integer asyncGet(int key) {
            return map.get(key);
        }

        public Integer getBounded(int key, int ticks) {
            return map.get(key);
        }

        public void put(int key, int value) {
            map.put(key, value, null);
        }

        public void putWithTimeout(int key, int value, int ticks) {
            map.put(key, value, null);
        }

        public void remove(int key) {
            map.remove(key);
        }

        public Integer increment(int key) {
            return map.invoke(key, true);
        }
    }
}
