package dev.larder.disk;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.larder.CacheFullException;
import dev.larder.DiskSettings;
import dev.larder.EvictionPolicy;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.RecordingListener.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the rules promise on every store, for values that have left the heap. */
class TiersTest extends DiskFixture {
    private static final String KILOBYTE = "x".repeat(1000);

    private final List<String> removals = new CopyOnWriteArrayList<>();

    private LarderConfiguration<String, String> heard(long maxBytes) {
        List<String> heard = removals;
        return this.<String, String>onDisk(maxBytes)
                .setRemovalListener((key, value, cause) -> heard.add(cause + " " + key + "=" + value.charAt(0)));
    }

    @Test
    void metricsTellTheTiersApart() {
        LarderCache<Integer, String> cache = open(this.<Integer, String>onDisk().setMaxEntries(2));
        IntStream.range(0, 10).forEach(i -> cache.put(i, KILOBYTE));

        List.of(0, 0, 0, 1, 77).forEach(cache::get);

        assertThat(cache.metrics().diskHits()).isEqualTo(2);
        assertThat(cache.metrics().localHits()).isEqualTo(2);
        assertThat(cache.metrics().entries()).isEqualTo(10);
        assertThat(cache.metrics().evictedEntries()).isZero();
        assertThat(cache.metrics().bytes()).isBetween(10_000L, 12_000L);
        assertThat(cache.metrics().heapBytes()).isBetween(2000L, 2500L);
    }

    @Test
    void aValueThatIsReadOftenStaysInTheHeap() {
        LarderCache<Integer, String> cache = open(this.<Integer, String>onDisk().setMaxEntries(100));
        cache.put(-1, "hot");

        for (int i = 0; i < 2000; i++) {
            cache.put(i, "cold");
            cache.get(-1);
        }

        assertThat(cache.metrics().diskHits()).isZero();
    }

    @Test
    void theWeigherAndNewBoundsApplyToTheHeapAlone() {
        LarderCache<Integer, String> cache = open(this.<Integer, String>onDisk(1 << 20)
                .setMaxEntries(100)
                .setMaxBytes(50_000_000)
                .setWeigher((key, value) -> 10_000_000));
        IntStream.range(0, 20).forEach(i -> cache.put(i, "v"));
        assertThat(cache.metrics().heapBytes()).isEqualTo(50_000_000);

        cache.setMaxBytes(30_000_000);
        assertThat(cache.metrics().heapBytes()).isEqualTo(30_000_000);
        cache.setMaxEntries(2);
        IntStream.range(0, 20).forEach(i -> assertThat(cache.get(i)).isEqualTo("v"));
        assertThat(cache.metrics().heapBytes()).isEqualTo(20_000_000);
    }

    @Test
    void readersGetCopiesFromEitherTier() {
        LarderCache<String, List<String>> cache = open(onDisk());
        cache.put("key", new ArrayList<>(List.of("a")));
        cache.put("other", List.of());

        for (int read = 0; read < 4; read++) {
            assertThat(cache.get("key")).containsExactly("a");
            cache.get("key").add("b");
        }
    }

    @Test
    void eventsCarryOldValuesFromTheDisk() {
        RecordingListener<String, String> listener = new RecordingListener<>();
        LarderCache<String, String> cache = open(onDisk());
        cache.put("updated", "1");
        cache.put("removed", "2");
        cache.put("expired", "3", ofMinutes(1));
        cache.put("last", "4");
        cache.registerCacheEntryListener(listener.asynchronous());

        cache.put("updated", "5");
        cache.remove("removed");
        advance(ofMinutes(1));
        cache.cleanUp();

        await().atMost(ofMinutes(1))
                .untilAsserted(() -> assertThat(listener.events())
                        .containsExactlyInAnyOrder(
                                Event.updated("updated", "1", "5"),
                                Event.removed("removed", "2"),
                                Event.expired("expired", "3")));
    }

    @Test
    void aRemovalListenerHearsOnceOfEachValueThatLeavesTheDisk() {
        LarderCache<String, String> cache = open(heard(2500));
        cache.put("a", "1" + KILOBYTE);
        cache.put("b", "2" + KILOBYTE);
        cache.put("a", "1" + KILOBYTE);
        cache.put("b", "3" + KILOBYTE);
        cache.put("c", "4" + KILOBYTE);
        cache.remove("b");
        cache.put("c", "5" + KILOBYTE.repeat(3));
        cache.put("d", "6");
        cache.clear();
        cache.put("e", "7", ofMinutes(1));
        cache.put("f", "8");

        restart(cache).cleanUp();
        caches.manager().destroyCache(NAME);

        assertThat(removals)
                .containsExactlyInAnyOrder(
                        "REPLACED b=2",
                        "EVICTED a=1",
                        "REMOVED b=3",
                        "REPLACED c=4",
                        "EVICTED c=5",
                        "CLEARED d=6",
                        "EXPIRED e=7",
                        "CLEARED f=8");
    }

    @Test
    void closingACacheThatIsNotPersistentRemovesItsValues() {
        LarderCache<String, String> cache =
                open(heard(1).setDisk(DiskSettings.of(directory, 1 << 20).withPersistent(false)));
        cache.putAll(Map.of("a", "1", "b", "2"));

        cache.close();

        assertThat(removals).containsExactlyInAnyOrder("CLEARED a=1", "CLEARED b=2");
    }

    @ParameterizedTest
    @EnumSource
    void theDiskBoundEvictsAndEvictedEntriesStayAway(EvictionPolicy policy) {
        LarderCache<Integer, String> cache =
                open(this.<Integer, String>onDisk(100_000).setEvictionPolicy(policy));
        for (int i = 0; i < 1000; i++) {
            cache.put(i, KILOBYTE + i);
            assertThat(cache.get(i)).isEqualTo(KILOBYTE + i);
        }
        Map<Integer, String> kept = contentsOf(cache);

        assertThat(kept).hasSizeBetween(88, 91);
        assertThat(cache.metrics().evictedEntries()).isEqualTo(1000 - kept.size());
        assertThat(contentsOf(restart(cache))).isEqualTo(kept);
    }

    @Test
    void withEvictionOffAFullCacheRefusesBeforeTheWriter() {
        MapSource<Integer, String> source = new MapSource<>();
        LarderCache<Integer, String> cache =
                open(source.writeThrough(this.<Integer, String>onDisk(3500)).setEvictionEnabled(false));
        IntStream.range(0, 3).forEach(i -> cache.put(i, KILOBYTE));

        assertThatExceptionOfType(CacheFullException.class).isThrownBy(() -> cache.put(3, KILOBYTE));

        assertThat(source.data()).hasSize(3).isEqualTo(contentsOf(cache));
    }

    @Test
    void whatCannotBeEncodedFailsBeforeTheWriter() {
        MapSource<Object, Object> source = new MapSource<>();
        LarderCache<Object, Object> cache = open(source.writeThrough(onDisk()));

        assertThatExceptionOfType(CacheException.class)
                .isThrownBy(() -> cache.put("key", new Object()))
                .withMessageContaining("not Serializable");
        assertThatExceptionOfType(CacheException.class).isThrownBy(() -> cache.put(new Object(), "value"));

        assertThat(source.calls()).isEmpty();
    }

    @Test
    void anEntryOfAnEarlierRunIsServedWhileItIsRefreshed() {
        MapSource<String, String> source = new MapSource<String, String>().with("key", "old");
        LarderCache<String, String> first =
                open(source.readThrough(this.<String, String>onDisk()).setRefreshAfter(ofHours(2)));
        first.get("key");
        source.with("key", "new");

        LarderCache<String, String> cache = restart(first, ofHours(3));

        assertThat(cache.get("key")).isEqualTo("old");
        await().atMost(ofMinutes(1))
                .until(() -> "new".equals(cache.async().get("key").join()));
    }

    /** Rows change hands all the time here, and no read may get what another key or an older write has left in one. */
    @Test
    void concurrentReadersGetTheirOwnKeysLatestValue() {
        LarderCache<Integer, int[]> cache = open(onDisk(6000));
        List<CompletableFuture<Void>> threads = IntStream.range(0, 4)
                .mapToObj(own -> CompletableFuture.runAsync(() -> race(cache, own), task -> new Thread(task).start()))
                .toList();

        threads.forEach(CompletableFuture::join);

        assertThat(cache.metrics().undecodableValues()).isZero();
        Map<Integer, int[]> kept = contentsOf(cache);
        assertThat(contentsOf(restart(cache))).usingRecursiveComparison().isEqualTo(kept);
    }

    private static void race(LarderCache<Integer, int[]> cache, int own) {
        Random random = new Random(own);
        int[] latest = new int[48];
        for (int step = 1; step < 8000; step++) {
            int key = random.nextInt(latest.length);
            int[] value = cache.get(key);
            if (value != null) {
                assertThat(value[0]).isEqualTo(key);
                assertThat(value[1]).isGreaterThanOrEqualTo(latest[key]);
                latest[key] = value[1];
            }
            if (key % 4 == own) {
                latest[key] = step;
                if (random.nextInt(5) == 0) {
                    cache.remove(key);
                } else {
                    cache.put(key, new int[] {key, step});
                }
            }
            if (random.nextInt(2000) == 0) {
                cache.clear();
            }
        }
    }
}
