package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheView;
import dev.larder.EntryLock;
import dev.larder.EntryLockedException;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LockLostException;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.CreatedExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheWriterException;
import javax.cache.processor.EntryProcessorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a cache does wherever its entries are. Each subclass runs all of it on one kind of store. */
abstract class CacheContract {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration SHORT = Duration.ofMillis(150);

    @RegisterExtension
    final Nodes nodes = new Nodes();

    /** Puts the cache on this kind of store. */
    abstract <K, V> LarderConfiguration<K, V> place(LarderConfiguration<K, V> configuration);

    private <K, V> LarderConfiguration<K, V> configuration(Expiry expiry) {
        return place(new LarderConfiguration<K, V>().setExpiry(expiry));
    }

    private <K, V> LarderCache<K, V> open(Expiry expiry) {
        return nodes.open(configuration(expiry));
    }

    private <K, V> LarderCache<K, V> open() {
        return open(Expiry.never());
    }

    private <K, V> LarderCache<K, V> open(MapSource<K, V> source) {
        return nodes.open(source.readAndWriteThrough(configuration(Expiry.never())));
    }

    @Test
    void eachWriteIsSeenByTheNextRead() {
        Cache<Integer, Integer> cache = open();
        Map<Integer, Integer> model = new HashMap<>();
        Random random = new Random(1);
        for (int step = 0; step < 600; step++) {
            Integer key = random.nextInt(4);
            Integer value = random.nextInt(3);
            switch (random.nextInt(9)) {
                case 0 -> {
                    cache.put(key, value);
                    model.put(key, value);
                }
                case 1 -> assertThat(cache.getAndPut(key, value)).isEqualTo(model.put(key, value));
                case 2 -> assertThat(cache.putIfAbsent(key, value)).isEqualTo(model.putIfAbsent(key, value) == null);
                case 3 -> assertThat(cache.remove(key)).isEqualTo(model.remove(key) != null);
                case 4 -> assertThat(cache.remove(key, value)).isEqualTo(model.remove(key, value));
                case 5 -> assertThat(cache.getAndReplace(key, value)).isEqualTo(model.replace(key, value));
                case 6 -> assertThat(cache.replace(key, 1, value)).isEqualTo(model.replace(key, 1, value));
                case 7 -> assertThat(cache.getAndRemove(key)).isEqualTo(model.remove(key));
                default -> assertThat(cache.containsKey(key)).isEqualTo(model.containsKey(key));
            }
            assertThat(cache.get(key)).isEqualTo(model.get(key));
        }
    }

    @Test
    void bulkCallsAndIterationCoverEveryEntryOnce() {
        LarderCache<Object, Integer> cache = open();
        Map<Object, Integer> entries = new HashMap<>();
        IntStream.range(0, 1200).forEach(i -> entries.put(i % 4 == 0 ? List.of(i) : "k" + i, i));
        cache.putAll(entries);

        Set<Object> asked = new HashSet<>(entries.keySet());
        asked.add("absent");
        assertThat(cache.getAll(asked)).isEqualTo(entries);
        assertThat(cache.metrics().entries()).isEqualTo(1200);
        assertThat(cache.metrics().bytes()).isPositive();
        Map<Object, Integer> visited = new HashMap<>();
        cache.forEach(entry ->
                assertThat(visited.put(entry.getKey(), entry.getValue())).isNull());
        assertThat(visited).isEqualTo(entries);

        cache.removeAll(Set.of("k1", List.of(0)));
        assertThat(cache.getAll(asked)).hasSize(1198);
        cache.clear();
        assertThat(cache.getAll(asked)).isEmpty();
        assertThat(cache.iterator()).isExhausted();
    }

    @Test
    void keysMatchByEqualsAndValuesAreCopies() {
        Cache<List<Integer>, List<String>> cache = open();
        List<String> value = new ArrayList<>(List.of("a"));
        cache.put(List.of(1, 2), value);
        value.add("changed");

        for (int read = 0; read < 4; read++) {
            List<String> copy = cache.get(new ArrayList<>(List.of(1, 2)));
            assertThat(copy).containsExactly("a");
            copy.add("changed");
        }
    }

    @Test
    void invokeLosesNoUpdate() {
        Cache<String, Integer> cache = open();
        Threads.together(4, thread -> IntStream.range(0, 100).forEach(i -> Counters.increment(cache, "n")));
        assertThat(cache.get("n")).isEqualTo(400);
    }

    @Test
    void processorThatThrowsChangesNothingAndFreesItsKey() {
        Cache<String, Integer> cache = open();
        cache.put("n", 1);
        assertThatThrownBy(() -> cache.invoke("n", (entry, arguments) -> {
                    entry.setValue(7);
                    throw new IllegalStateException();
                }))
                .isInstanceOf(EntryProcessorException.class);
        assertThat(Counters.increment(cache, "n")).isEqualTo(2);
    }

    @Test
    void processorMayUseOtherKeysButNotWriteItsOwn() {
        Cache<String, Integer> cache = open();
        cache.invoke("a", (entry, arguments) -> {
            entry.setValue(Counters.increment(cache, "b"));
            assertThatThrownBy(() -> cache.put("a", 9)).isInstanceOf(CacheException.class);
            return null;
        });
        assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(Map.of("a", 1, "b", 1));
    }

    @Test
    void processorMayReadItsOwnKeyThroughTheCache() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = open(source);
        source.data().put("a", 1);
        assertThat(cache.<Integer>invoke("a", (entry, arguments) -> cache.get("a")))
                .isEqualTo(1);
    }

    @Test
    void readsAndWritesGoThroughToTheSource() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = open(source);
        source.data().putAll(Map.of("a", 1, "b", 2, "c", 3));

        assertThat(cache.get("a")).isEqualTo(1);
        assertThat(cache.getAll(Set.of("a", "b", "c"))).isEqualTo(source.data());
        assertThat(cache.getAll(Set.of("a", "b", "c"))).isEqualTo(source.data());
        assertThat(source.loadedKeys()).hasSize(3);

        cache.putAll(Map.of("a", 4, "d", 5));
        cache.removeAll(Set.of("b", "c"));
        assertThat(source.data()).isEqualTo(Map.of("a", 4, "d", 5));
        assertThat(cache.getAll(Set.of("a", "b", "c", "d"))).isEqualTo(source.data());
    }

    @Test
    void failedWriterLeavesTheOldValue() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = open(source);
        cache.put("a", 1);
        source.onChange(changed -> {
            throw new IllegalStateException();
        });
        assertThatThrownBy(() -> cache.put("a", 2)).isInstanceOf(CacheWriterException.class);
        assertThat(cache.get("a")).isEqualTo(1);
    }

    @Test
    void keyThatTheSourceLacksIsNoEntry() {
        LarderCache<String, Integer> cache = open(new MapSource<>());
        assertThat(cache.get("absent")).isNull();
        assertThat(cache.containsKey("absent")).isFalse();
        assertThat(cache.iterator()).isExhausted();
        assertThat(cache.metrics().entries()).isZero();
    }

    @Test
    void noReadReturnsAnExpiredEntry() {
        Cache<String, Integer> cache = open(Expiry.absolute(SHORT));
        cache.put("a", 1);
        cache.get("a");
        Eventually.afterAtLeast(SHORT);
        assertThat(cache.get("a")).isNull();
        assertThat(cache.putIfAbsent("a", 2)).isTrue();
    }

    @Test
    void onlyASlidingEntryIsRenewedByReads() {
        LarderCache<String, Integer> sliding = open(Expiry.sliding(HOUR));
        LarderCache<String, Integer> absolute =
                nodes.open("absolute" + nodes.cacheName(), configuration(Expiry.absolute(HOUR)));
        sliding.put("a", 1, HOUR.multipliedBy(5));
        absolute.put("a", 1);
        sliding.getEntry("a");
        Eventually.afterAtLeast(SHORT);

        assertThat(absolute.getEntry("a").timeLeft().orElseThrow()).isLessThan(HOUR.minus(SHORT));
        long before = System.nanoTime();
        Duration left = sliding.getEntry("a").timeLeft().orElseThrow();
        assertThat(left.plusNanos(System.nanoTime() - before)).isGreaterThanOrEqualTo(HOUR.multipliedBy(5));
    }

    @Test
    void timeoutHoldsUntilTheNextPlainWrite() {
        LarderCache<String, Integer> cache = open();
        cache.put("a", 1, HOUR);
        assertThat(cache.getEntry("a").timeLeft()).isPresent();
        cache.put("a", 2);
        assertThat(cache.getEntry("a").timeLeft()).isEmpty();
        cache.put("a", 3, Duration.ofSeconds(Long.MAX_VALUE));
        assertThat(cache.get("a")).isEqualTo(3);
    }

    @Test
    void resetTimeoutKeepsVersionAndAge() {
        LarderCache<String, Integer> cache = open();
        cache.put("a", 1);
        long version = cache.getEntry("a").version();
        Eventually.afterAtLeast(SHORT);

        assertThat(cache.resetTimeout("a", HOUR)).isTrue();
        assertThat(cache.resetTimeout("absent", HOUR)).isFalse();
        assertThat(cache.getEntry("a").version()).isEqualTo(version);
        assertThat(cache.getEntry("a").age()).isGreaterThanOrEqualTo(SHORT);
        cache.resetTimeout("a", Duration.ofMillis(1));
        Eventually.afterAtLeast(Duration.ofMillis(1));
        assertThat(cache.get("a")).isNull();
    }

    @Test
    void updateKeepsTheDeadlineWhereThePolicySaysSo() {
        LarderConfiguration<String, Integer> configuration = configuration(Expiry.never());
        LarderCache<String, Integer> cache = nodes.open(configuration.setExpiryPolicyFactory(
                CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR)));
        cache.put("a", 1);
        Eventually.afterAtLeast(SHORT);
        cache.put("a", 2);
        assertThat(cache.getEntry("a").timeLeft().orElseThrow()).isLessThan(HOUR.minus(SHORT));
    }

    /** Entries live forever, until they are read. */
    private static final class UntilRead implements ExpiryPolicy, Serializable {
        private static final long serialVersionUID = 1L;

        @Override
        public javax.cache.expiry.Duration getExpiryForCreation() {
            return javax.cache.expiry.Duration.ETERNAL;
        }

        @Override
        public javax.cache.expiry.Duration getExpiryForAccess() {
            return javax.cache.expiry.Duration.ZERO;
        }

        @Override
        public javax.cache.expiry.Duration getExpiryForUpdate() {
            return null;
        }
    }

    @Test
    void customPolicyCanEndAnEntryWithItsFirstRead() {
        LarderConfiguration<String, Integer> configuration = configuration(Expiry.never());
        Cache<String, Integer> cache =
                nodes.open(configuration.setExpiryPolicyFactory(FactoryBuilder.factoryOf(new UntilRead())));
        cache.put("a", 1);
        assertThat(cache.containsKey("a")).isTrue();
        assertThat(cache.get("a")).isEqualTo(1);
        assertThat(cache.get("a")).isNull();
    }

    @Test
    void versionNeverRepeatsAndGuardsWrites() {
        LarderCache<String, Integer> cache = open();
        cache.put("a", 1);
        long first = cache.getEntry("a").version();
        cache.remove("a");
        cache.put("a", 1);
        long second = cache.getEntry("a").version();

        assertThat(cache.replaceIfVersion("a", first, 2)).isFalse();
        assertThat(cache.replaceIfVersion("a", second, 3)).isTrue();
        assertThat(cache.removeIfVersion("a", second)).isFalse();
        assertThat(cache.removeIfVersion("a", cache.getEntry("a").version())).isTrue();
    }

    @Test
    void lockExcludesLocksAndIsBrokenByAPlainWrite() {
        LarderCache<String, Integer> cache = open();
        assertThat(cache.getAndLock("a", HOUR)).isNull();
        cache.lock("a", HOUR, Duration.ZERO).putAndUnlock(1);
        EntryLock<Integer> lock = cache.getAndLock("a", HOUR);

        assertThat(lock.value()).isEqualTo(1);
        assertThatThrownBy(() -> cache.lock("a", HOUR, Duration.ofMillis(30))).isInstanceOf(EntryLockedException.class);
        cache.put("a", 2);
        assertThatThrownBy(() -> lock.putAndUnlock(3)).isInstanceOf(LockLostException.class);
        assertThat(cache.get("a")).isEqualTo(2);
    }

    @Test
    void clearBreaksLocksOnAbsentKeysToo() {
        LarderCache<String, Integer> cache = open();
        EntryLock<Integer> lock = cache.lock("a", HOUR, Duration.ZERO);
        cache.clear();
        assertThatThrownBy(lock::unlock).isInstanceOf(LockLostException.class);
    }

    @Test
    void lockEndsWithItsLease() {
        LarderCache<String, Integer> cache = open();
        EntryLock<Integer> lapsed = cache.lock("a", SHORT, Duration.ZERO);
        cache.lock("a", HOUR, HOUR).putAndUnlock(2);
        assertThatThrownBy(() -> lapsed.putAndUnlock(1)).isInstanceOf(LockLostException.class);
    }

    @Test
    void lockedEntryOutlivesItsDeadlineUntilItIsUnlocked() {
        LarderCache<String, Integer> cache = open();
        Duration life = Duration.ofMillis(400);
        List<EntryLock<Integer>> locks = new ArrayList<>();
        for (String key : List.of("ends", "renewed")) {
            // On a slow machine the entry may be gone before it is locked.
            Eventually.until(() -> {
                cache.put(key, 1, life);
                EntryLock<Integer> lock = cache.getAndLock(key, HOUR);
                return lock != null && locks.add(lock);
            });
        }
        Eventually.afterAtLeast(life);

        assertThat(cache.getAll(Set.of("ends", "renewed"))).hasSize(2);
        locks.get(0).unlock();
        locks.get(1).unlock(HOUR);
        assertThat(cache.getAll(Set.of("ends", "renewed"))).containsOnlyKeys("renewed");
    }

    @Test
    void writeGivesALockedEntryNewLifeEvenIfUpdatesKeepDeadlines() {
        LarderConfiguration<String, Integer> configuration = configuration(Expiry.never());
        LarderCache<String, Integer> cache = nodes.open(configuration.setExpiryPolicyFactory(
                CreatedExpiryPolicy.factoryOf(new javax.cache.expiry.Duration(TimeUnit.MILLISECONDS, 400))));
        // On a slow machine either life may end before the next call.
        Eventually.passes(() -> {
            cache.put("a", 1);
            EntryLock<Integer> lock = cache.getAndLock("a", HOUR);
            assertThat(lock).isNotNull();
            Eventually.afterAtLeast(Duration.ofMillis(400));
            lock.putAndUnlock(2);
            assertThat(cache.get("a")).isEqualTo(2);
        });
    }

    @Test
    void listenerHearsEachChangeAndExpiryOnce() {
        LarderCache<String, Integer> cache = open();
        List<String> heard = RecordingListener.listenTo(cache);
        cache.put("a", 1);
        cache.put("a", 2);
        cache.remove("a");
        assertThat(heard).containsExactly("CREATED a=1", "UPDATED a=2 from 1", "REMOVED a=2");

        heard.clear();
        cache.put("b", 1, Duration.ofMillis(1));
        Eventually.afterAtLeast(Duration.ofMillis(1));
        cache.put("b", 2, SHORT);
        Eventually.passes(
                () -> assertThat(heard).containsExactly("CREATED b=1", "EXPIRED b=1", "CREATED b=2", "EXPIRED b=2"));
    }

    @Test
    void boundedReadRefreshesWhatIsTooOld() {
        MapSource<String, Integer> source = new MapSource<>();
        LarderCache<String, Integer> cache = open(source);
        cache.put("a", 1);
        source.data().put("a", 2);
        assertThat(cache.get("a", HOUR)).isEqualTo(1);
        Eventually.afterAtLeast(SHORT);

        assertThat(cache.get("a", SHORT)).isEqualTo(2);
        assertThat(cache.get("a")).isEqualTo(2);
        assertThat(source.loadedKeys()).hasSize(1);
    }

    @Test
    void ageOfALoadCountsFromItsStart() {
        MapSource<String, Integer> source = new MapSource<>();
        LarderCache<String, Integer> cache = open(source);
        source.data().put("a", 1);
        source.onLoad(loaded -> Eventually.afterAtLeast(SHORT));
        cache.get("a");
        assertThat(cache.getEntry("a").age()).isBetween(SHORT, Duration.ofMinutes(1));
    }

    @Test
    void bypassLeavesTheCacheAloneOnReadsAndDropsItsCopyOnWrites() {
        MapSource<String, Integer> source = new MapSource<>();
        LarderCache<String, Integer> cache = open(source);
        CacheView<String, Integer> bypass = cache.with(RequestOptions.defaults().withBypass(true));
        cache.put("a", 1);
        source.data().put("a", 2);

        assertThat(bypass.get("a")).isEqualTo(2);
        assertThat(cache.get("a")).isEqualTo(1);
        bypass.put("a", 3);
        assertThat(cache.containsKey("a")).isFalse();
        assertThat(source.data()).containsEntry("a", 3);
    }

    @Test
    void sessionTrustsOnlyWhatCameAfterItBegan() {
        MapSource<String, Integer> source = new MapSource<>();
        LarderCache<String, Integer> cache = open(source);
        cache.put("a", 1);
        cache.get("a");
        source.data().put("a", 2);
        CacheView<String, Integer> session =
                cache.with(RequestOptions.defaults().withSession(Session.start()));

        assertThat(session.get("a")).isEqualTo(2);
        assertThat(session.get("a")).isEqualTo(2);
        session.put("b", 3);
        assertThat(session.get("b")).isEqualTo(3);
        assertThat(source.loadedKeys()).hasSize(1);
    }

    @Test
    void pagesAreCachedUnseenAndGoWithRemoveAll() {
        LarderCache<String, Integer> cache = open();
        List<String> heard = RecordingListener.listenTo(cache);
        AtomicInteger fetches = new AtomicInteger();
        QuerySource<String> source = (query, continuation) -> {
            fetches.incrementAndGet();
            return continuation == null ? new Page<>(List.of("a"), "next") : new Page<>(List.of("b"), null);
        };
        Supplier<List<String>> run = () -> cache.with(RequestOptions.defaults())
                .query(Query.of(String.class, "text", 1, new int[] {2}), source)
                .toList();

        assertThat(run.get()).containsExactly("a", "b");
        assertThat(run.get()).containsExactly("a", "b");
        assertThat(fetches).hasValue(2);
        assertThat(cache.iterator()).isExhausted();
        cache.removeAll();
        assertThat(run.get()).containsExactly("a", "b");
        assertThat(fetches).hasValue(4);
        assertThat(heard).isEmpty();
    }
}
