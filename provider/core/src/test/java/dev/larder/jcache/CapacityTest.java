package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheFullException;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.Beans;
import dev.larder.testing.MapSource;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.event.EventType;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTest extends CacheTestBase {
    /** An entry weighs as much as its value is long. */
    private LarderConfiguration<String, String> weighed(long maxBytes) {
        return strings().setMaxBytes(maxBytes).setWeigher((key, value) -> value.length());
    }

    private static void putEach(Cache<String, String> cache, String... keys) {
        Stream.of(keys).forEach(key -> cache.put(key, "v"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100, 5000})
    void oneThreadHitsExactlyWhereAnAccessOrderedMapDoes(int capacity) {
        Cache<Integer, Integer> cache =
                caches.create(caches.<Integer, Integer>configuration().setMaxEntries(capacity));
        Map<Integer, Integer> model = new LinkedHashMap<>(16, 0.75f, true);
        Random random = new Random(capacity);

        for (int step = 0; step < 60_000; step++) {
            int key = (int) (Math.pow(random.nextDouble(), 3) * capacity * 4);
            Integer expected = model.get(key);
            assertThat(cache.get(key)).isEqualTo(expected);
            if (expected == null) {
                cache.put(key, step);
                model.put(key, step);
                if (model.size() > capacity) {
                    model.remove(model.keySet().iterator().next());
                }
            }
        }
    }

    @Test
    void putIfAbsentOfAPresentKeyIsAHitAndAUseButDoesNotSlide() {
        Cache<String, String> cache = caches.create(strings()
                .setMaxEntries(2)
                .setExpiry(Expiry.sliding(Duration.ofMillis(100)))
                .setStatisticsEnabled(true));
        putEach(cache, "a", "b");
        advanceMillis(60);

        assertThat(cache.putIfAbsent("a", "other")).isFalse();

        assertThat(Beans.statistics(cache).getCacheHits()).isEqualTo(1);
        assertThat(Beans.statistics(cache).getCacheMisses()).isZero();
        assertThat(Beans.statistics(cache).getCachePuts()).isEqualTo(2);
        cache.put("c", "v");
        assertThat(Stream.of("a", "b", "c").filter(cache::containsKey)).containsExactly("a", "c");
        advanceMillis(40);
        assertThat(cache.containsKey("a")).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void updateIsAUse(Update update) {
        Cache<String, String> cache = caches.create(strings().setMaxEntries(2));
        putEach(cache, "a", "b");

        update.apply(cache, "a", "v", "new");
        cache.put("c", "v");

        assertThat(Caches.contents(cache)).containsOnlyKeys("a", "c");
    }

    @Test
    void containsKeyIsNoUse() {
        Cache<String, String> cache = caches.create(strings().setMaxEntries(2));
        putEach(cache, "a", "b");

        cache.containsKey("a");
        cache.put("c", "v");

        assertThat(Caches.contents(cache)).containsOnlyKeys("b", "c");
    }

    @Test
    void evictionIsCountedButReachesNeitherListenerNorWriter() {
        Cache<String, String> cache =
                caches.create(source.writeThrough(listened()).setMaxEntries(1).setStatisticsEnabled(true));

        putEach(cache, "a", "b", "c");

        assertThat(Beans.statistics(cache).getCacheEvictions()).isEqualTo(2);
        assertThat(Beans.statistics(cache).getCacheRemovals()).isZero();
        assertThat(listener.types()).containsOnly(EventType.CREATED);
        assertThat(source.data()).containsOnlyKeys("a", "b", "c");
    }

    @Test
    void bulkCallsLargerThanTheCacheSucceedAndKeepTheBound() {
        List<String> keys = Caches.range(50).stream().map(key -> "k" + key).toList();
        LarderCache<String, String> cache =
                caches.create(source.readAndWriteThrough(strings()).setMaxEntries(10));

        cache.putAll(Caches.each(keys, "v"));
        assertThat(source.data()).hasSize(50);
        assertThat(Caches.contents(cache)).containsOnlyKeys(keys.subList(40, 50));

        assertThat(cache.getAll(Set.copyOf(keys))).hasSize(50);
        assertThat(cache.metrics().entries()).isEqualTo(10);
    }

    @Test
    void processorMayWriteAnotherKeyOfAFullCache() {
        LarderCache<String, String> cache = caches.create(strings().setMaxEntries(1));
        cache.put("a", "v");

        cache.invoke("a", (entry, arguments) -> {
            cache.put("b", "v");
            entry.setValue("new");
            return null;
        });

        assertThat(Caches.contents(cache)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void expiredEntriesGoBeforeLiveOnes(boolean evicting) {
        LarderCache<String, String> cache = caches.create(
                strings().setMaxEntries(1000).setEvictionEnabled(evicting).setStatisticsEnabled(true));
        for (int key = 0; key < 1000; key++) {
            cache.put("old" + key, "v", Duration.ofSeconds(key % 100 == 99 ? 1 : 2));
        }
        advanceMillis(1000);

        Caches.range(10).forEach(key -> cache.put("new" + key, "v"));

        assertThat(Caches.contents(cache)).hasSize(1000);
        assertThat(cache.metrics().evictedEntries()).isZero();
    }

    @Test
    void byteBoundEvictsAsManyAsItMust() {
        LarderCache<String, String> cache = caches.create(weighed(10).setStatisticsEnabled(true));
        Stream.of("a", "b", "c").forEach(key -> cache.put(key, "123"));

        cache.put("d", "1234567");

        assertThat(Caches.contents(cache)).containsOnlyKeys("c", "d");
        assertThat(cache.metrics().bytes()).isEqualTo(10);
        assertThat(cache.metrics().evictedBytes()).isEqualTo(6);
    }

    @ParameterizedTest
    @EnumSource
    void updateThatGrowsAValueEvictsOthers(Update update) {
        LarderCache<String, String> cache = caches.create(weighed(10));
        Stream.of("a", "b", "c").forEach(key -> cache.put(key, "123"));

        update.apply(cache, "a", "123", "1234567");

        assertThat(Caches.contents(cache)).containsOnlyKeys("a", "c");
    }

    @Test
    void bothBoundsHoldTogether() {
        Cache<String, String> cache = caches.create(weighed(10).setMaxEntries(2));

        putEach(cache, "a", "b", "c");
        assertThat(Caches.contents(cache)).containsOnlyKeys("b", "c");
        cache.put("d", "1234567890");
        assertThat(Caches.contents(cache)).containsOnlyKeys("d");
    }

    @Test
    void builtInEstimateCountsTheValueAndTheEntrysOverhead() {
        LarderCache<Integer, byte[]> cache =
                caches.create(caches.<Integer, byte[]>configuration().setMaxBytes(100_000));

        Caches.range(100).forEach(key -> cache.put(key, new byte[10_000]));
        assertThat(cache.metrics().entries()).isEqualTo(9);

        Caches.range(10_000).forEach(key -> cache.put(key, new byte[0]));
        assertThat(cache.metrics().entries()).isBetween(500L, 2000L);
    }

    @ParameterizedTest
    @EnumSource
    void valueLargerThanTheBoundTakesTheOldValueWithItAndDisplacesNothing(Update update) {
        LarderCache<String, String> cache = caches.create(weighed(10).setStatisticsEnabled(true));
        putEach(cache, "a", "b");

        update.apply(cache, "b", "v", "12345678901");

        assertThat(Caches.contents(cache)).containsOnlyKeys("a");
        assertThat(cache.metrics().evictedEntries()).isEqualTo(1);
        assertThat(cache.metrics().bytes()).isEqualTo(1);
    }

    @Test
    void weightsBeyondTheRangeOfAnIntAreCountedInFull() {
        long gigabytes = 3L << 30;
        LarderCache<String, String> cache =
                caches.create(strings().setMaxBytes(2 * gigabytes).setWeigher((key, value) -> gigabytes));

        putEach(cache, "a", "b", "c");

        assertThat(Caches.contents(cache)).containsOnlyKeys("b", "c");
        assertThat(cache.metrics().bytes()).isEqualTo(2 * gigabytes);
    }

    @Test
    void weigherThatFailsOrIsNegativeChangesNothing() {
        Cache<String, String> cache = caches.create(
                source.writeThrough(strings()).setMaxBytes(100).setWeigher((key, value) -> Long.parseLong(value)));
        cache.put("k", "1");

        assertThatThrownBy(() -> cache.put("k", "-1")).hasMessageContaining(cache.getName());
        assertThatThrownBy(() -> cache.put("k", "no number")).isInstanceOf(RuntimeException.class);

        assertThat(cache.get("k")).isEqualTo("1");
        assertThat(source.data()).containsEntry("k", "1");
    }

    @Test
    void fullCacheWithoutEvictionRefusesBeforeTheWriterAndRecovers() {
        Cache<String, String> cache =
                caches.create(source.writeThrough(listened()).setMaxEntries(2).setEvictionEnabled(false));
        putEach(cache, "a", "b");

        assertThatThrownBy(() -> cache.put("c", "v"))
                .isInstanceOf(CacheFullException.class)
                .hasMessageContaining(cache.getName());
        assertThatThrownBy(() -> cache.putIfAbsent("c", "v")).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> cache.getAndPut("c", "v")).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> cache.putAll(Map.of("c", "v"))).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> cache.invoke("c", Update.setting("v"))).isInstanceOf(CacheException.class);
        assertThat(source.calls()).hasSize(2);
        assertThat(listener.events()).hasSize(2);

        cache.put("a", "updated");
        cache.remove("b");
        cache.put("c", "v");
        assertThat(Caches.contents(cache)).isEqualTo(Map.of("a", "updated", "c", "v"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void putAllThatDoesNotFitChangesNothing(boolean writeThrough) {
        Cache<String, String> cache = caches.create(source.writeThrough(strings())
                .setWriteThrough(writeThrough)
                .setMaxEntries(2)
                .setEvictionEnabled(false));

        assertThatThrownBy(() -> cache.putAll(Caches.each(List.of("a", "b", "c"), "v")))
                .isInstanceOf(CacheFullException.class);

        assertThat(Caches.contents(cache)).isEmpty();
        assertThat(source.calls()).isEmpty();
        putEach(cache, "a", "b");
    }

    @Test
    void valueThatOutgrowsAFullCacheWithoutEvictionLeavesTheOldOne() {
        Cache<String, String> cache = caches.create(weighed(4).setEvictionEnabled(false));
        putEach(cache, "a", "b");

        assertThatThrownBy(() -> cache.put("a", "1234")).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> cache.put("a", "12345")).isInstanceOf(CacheFullException.class);

        assertThat(cache.getAndPut("a", "123")).isEqualTo("v");
    }

    @Test
    void fullCacheWithoutEvictionReturnsLoadedValuesWithoutStoringThem() {
        Cache<String, String> cache =
                caches.create(source.readThrough(strings()).setMaxEntries(1).setEvictionEnabled(false));
        cache.put("a", "v");
        source.with("b", "loaded");

        assertThat(Read.GET.apply(cache, "b")).isEqualTo("loaded");
        assertThat(Read.GET_ALL.apply(cache, "b")).isEqualTo("loaded");
        assertThat(Read.INVOKE.apply(cache, "b")).isEqualTo("loaded");
        assertThat(Caches.contents(cache)).containsOnlyKeys("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failedWriteNeitherEvictsNorUsesUpRoom(boolean evicting) {
        Cache<String, String> cache = caches.create(
                source.writeThrough(strings()).setMaxEntries(evicting ? 1 : 2).setEvictionEnabled(evicting));
        cache.put("a", "v");
        source.onChange(this::fail);

        assertThatThrownBy(() -> cache.put("b", "v")).isInstanceOf(CacheWriterException.class);

        assertThat(Caches.contents(cache)).containsOnlyKeys("a");
        source.onChange(key -> {});
        cache.put("c", "v");
    }

    @Test
    void shrinkingThatIsUnderWayHeedsABoundThatWasRaisedMeanwhile() {
        LarderCache<String, String> cache =
                caches.create(strings().setMaxEntries(10).setTicker(() -> {
                    if (Thread.currentThread().getName().equals("test-task")) {
                        gate.pass();
                    }
                    return 0;
                }));
        Caches.range(10).forEach(key -> cache.put("k" + key, "v", Duration.ofHours(1)));
        // It looks for expired entries before it evicts, and so stops at the clock.
        Task<Void> shrinking = Task.run(() -> cache.setMaxEntries(1));
        gate.awaitArrival();

        cache.setMaxEntries(20);
        Caches.range(10).forEach(key -> cache.put("k" + key, "v"));
        gate.open();
        shrinking.join();

        assertThat(Caches.contents(cache)).hasSize(10);
    }

    @Test
    void racingWritersFillACacheWithoutEvictionExactly() {
        LarderCache<String, String> cache =
                caches.create(source.writeThrough(strings()).setMaxEntries(500).setEvictionEnabled(false));
        AtomicInteger refused = new AtomicInteger();

        Race.run(4, thread -> {
            for (int key = 0; key < 250; key++) {
                try {
                    cache.put(thread + "-" + key, "v");
                } catch (CacheFullException e) {
                    refused.incrementAndGet();
                }
            }
        });

        assertThat(refused).hasValue(500);
        assertThat(Caches.contents(cache)).hasSize(500).isEqualTo(source.data());
    }

    @Test
    void boundsHoldAndBytesAddUpAfterRacingWritesExpiryAndClears() {
        LarderCache<String, String> cache =
                caches.create(weighed(500).setMaxEntries(100).setExpiry(Expiry.absolute(Duration.ofSeconds(1))));

        Race.run(4, thread -> {
            Random random = new Random(thread);
            for (int step = 0; step < 30_000; step++) {
                String key = "k" + random.nextInt(300);
                switch (random.nextInt(8)) {
                    case 0 -> cache.remove(key);
                    case 1 -> cache.get(key);
                    case 2 -> advanceMillis(20);
                    default -> cache.put(key, "x".repeat(random.nextInt(12)));
                }
                if (step % 5000 == 0) {
                    cache.clear();
                }
            }
        });
        assertThat(cache.metrics().entries()).isLessThanOrEqualTo(100);
        assertThat(cache.metrics().bytes()).isLessThanOrEqualTo(500);

        advanceMillis(1000);
        Caches.range(300).forEach(key -> cache.put("last" + key, "12345"));
        assertThat(Caches.contents(cache).values()).containsExactlyElementsOf(Collections.nCopies(100, "12345"));
        assertThat(cache.metrics().bytes()).isEqualTo(500);
    }

    /** Work that grew with the square of the call's size would take far longer than a task may run. */
    @Test
    void hugeBulkWriteToATinyCacheStaysFast() {
        MapSource<Integer, Integer> numbers = new MapSource<>();
        LarderCache<Integer, Integer> cache =
                caches.create(numbers.writeThrough(caches.configuration()).setMaxEntries(2));

        Task.run(() -> cache.putAll(Caches.each(Caches.range(200_000), 0))).join();

        assertThat(Caches.contents(cache)).containsOnlyKeys(199_998, 199_999);
    }

    @Test
    void largeCacheEvictsInExactOrder() {
        int capacity = 100_000;
        Cache<Integer, Integer> cache =
                caches.create(caches.<Integer, Integer>configuration().setMaxEntries(capacity));
        List<Integer> order = new ArrayList<>(Caches.range(capacity));
        order.forEach(key -> cache.put(key, key));
        Collections.shuffle(order, new Random(1));
        order.forEach(cache::get);

        for (int victim : order) {
            boolean presentBefore = cache.containsKey(victim);
            cache.put(capacity + victim, 0);
            assertThat(presentBefore && !cache.containsKey(victim)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void racingWritersFindAllTheRoomThatExpiredEntriesLeave(boolean evicting) {
        for (int round = 0; round < 10; round++) {
            LarderCache<String, String> cache =
                    caches.create(strings().setMaxEntries(8001).setEvictionEnabled(evicting));
            cache.put("eternal", "v");
            Caches.range(8000).forEach(key -> cache.put("old" + key, "v", Duration.ofMillis(1)));
            advanceMillis(1);

            Race.run(4, thread -> Caches.range(2000).forEach(key -> cache.put(thread + "-" + key, "v")));

            assertThat(cache.containsKey("eternal")).isTrue();
            assertThat(cache.metrics().entries()).isEqualTo(8001);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void racingWritersFindRoomWhileTheClockMoves(boolean evicting) {
        LarderCache<String, String> cache =
                caches.create(strings().setMaxEntries(5).setEvictionEnabled(evicting));
        cache.put("eternal", "v");

        Race.run(4, thread -> {
            for (int key = 0; key < 20_000; key++) {
                cache.put(thread + "-" + key, "v", Duration.ofMillis(1));
                advanceMillis(1);
            }
        });

        assertThat(Caches.contents(cache)).containsOnlyKeys("eternal");
    }
}
