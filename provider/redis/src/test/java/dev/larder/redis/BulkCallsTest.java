package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LockLostException;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import org.junit.jupiter.api.Test;

class BulkCallsTest extends OnOwnServer {
    private final MapSource<Integer, Integer> source = new MapSource<>();

    private static Map<Integer, Integer> entries(int count, int value) {
        return IntStream.range(0, count).boxed().collect(Collectors.toMap(key -> key, key -> value));
    }

    @Test
    void putAllGivesEachEntryANewVersionAndItsDeadline() {
        LarderCache<Integer, Integer> cache =
                nodes.open(this.<Integer, Integer>configuration().setExpiry(Expiry.absolute(HOUR)));
        cache.put(0, 1, HOUR.multipliedBy(2));
        long before = cache.getEntry(0).version();

        cache.putAll(entries(3, 2));

        assertThat(cache.getEntry(0).version()).isGreaterThan(before);
        for (int key = 0; key < 3; key++) {
            assertThat(cache.getEntry(key).timeLeft().orElseThrow()).isBetween(HOUR.minusMinutes(5), HOUR);
            assertThat((Long) redis.call("TTL", named(":i" + key))).isBetween(3300L, 3600L);
        }
    }

    @Test
    void removeAllCountsEachValueOnceAndNoAbsentKey() {
        LarderCache<Object, Integer> cache =
                nodes.open(this.<Object, Integer>configuration().setStatisticsEnabled(true));
        cache.putAll(entries(5, 1));
        cache.put("k1", 1);

        cache.removeAll(Set.of(0, 1));
        assertThat(cache.metrics().removals()).isEqualTo(2);
        cache.removeAll(Set.of(0, 1));
        assertThat(cache.metrics().removals()).isEqualTo(2);
        cache.removeAll(Set.of(1, 2, 3));
        assertThat(cache.metrics().removals()).isEqualTo(4);

        Set<String> oneKeyTwice = Collections.newSetFromMap(new IdentityHashMap<>());
        IntStream.of(1, 1).mapToObj(number -> "k" + number).forEach(oneKeyTwice::add);
        cache.removeAll(oneKeyTwice);
        assertThat(cache.metrics().removals()).isEqualTo(5);
        assertThat(cache.metrics().entries()).isEqualTo(1);
    }

    @Test
    void bulkWritesBreakTheLocksOfPresentAndAbsentKeys() {
        LarderCache<Integer, Integer> cache = node();
        for (Runnable write : List.<Runnable>of(
                () -> cache.putAll(entries(3, 1)),
                () -> cache.removeAll(entries(3, 1).keySet()))) {
            for (int key = 0; key < 2; key++) {
                cache.clear();
                cache.put(0, 0);
                EntryLock<Integer> lock = cache.lock(key, HOUR, Duration.ZERO);

                write.run();

                assertThat(redis.call("ZCARD", named("deadlines"))).isEqualTo(0L);
                assertThatThrownBy(lock::unlock).isInstanceOf(LockLostException.class);
            }
        }
    }

    @Test
    void removeAllWaitsForAProcessorThatIsCreatingAKey() {
        Cache<Integer, Integer> cache = node();
        Cache<Integer, Integer> other = node();
        cache.put(0, 1);
        List<CompletableFuture<Void>> removal = new ArrayList<>();

        Counters.increment(cache, 1, () -> {
            removal.add(Threads.start(() -> other.removeAll(Set.of(0, 1))));
            Eventually.until(() -> !cache.containsKey(0));
        });

        removal.get(0).join();
        assertThat(cache.iterator()).isExhausted();
    }

    @Test
    void bulkWritesThroughAWriterShareTheirScripts() {
        Cache<Integer, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        redis.call("CONFIG", "RESETSTAT");

        cache.putAll(entries(1000, 1));
        cache.removeAll(entries(500, 1).keySet());

        // The bound leaves room for the sweeps that run meanwhile.
        assertThat(redis.calls("evalsha")).isLessThan(500);
        assertThat(node().getAll(entries(1000, 1).keySet())).hasSize(500).isEqualTo(source.data());
    }

    @Test
    void bulkLoadsShareTheirScripts() throws Exception {
        source.data().putAll(entries(1000, 1));
        Cache<Integer, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        redis.call("CONFIG", "RESETSTAT");

        assertThat(cache.getAll(entries(500, 1).keySet())).hasSize(500);
        CompletionListenerFuture loaded = new CompletionListenerFuture();
        cache.loadAll(source.data().keySet(), false, loaded);
        loaded.get();

        assertThat(redis.calls("evalsha")).isLessThan(500);
        assertThat(source.loadedKeys()).hasSize(1000);
        assertThat(node().getAll(source.data().keySet())).isEqualTo(source.data());
    }

    @Test
    void bulkLoadThatMeetsAHeldKeyHoldsUpNoOtherAndOverwritesNothing() {
        source.data().putAll(entries(100, 7));
        Cache<Integer, Integer> loading = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<Integer, Integer> other = node();
        List<CompletableFuture<Void>> read = new ArrayList<>();

        Counters.increment(other, 1, () -> {
            read.add(Threads.start(() -> loading.getAll(source.data().keySet())));
            Eventually.until(() -> other.containsKey(0));
            other.put(0, 2);
            other.put(99, 2);
        });

        read.get(0).join();
        Map<Integer, Integer> expected = new HashMap<>(source.data());
        expected.putAll(Map.of(0, 2, 1, 1, 99, 2));
        assertThat(other.getAll(source.data().keySet())).isEqualTo(expected);
    }

    @Test
    void bulkWriteThatMeetsAHeldKeyFreesTheLaterOnesWhileItWaits() {
        Cache<Integer, Integer> bulk = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<Integer, Integer> other = node();
        List<CompletableFuture<Void>> write = new ArrayList<>();

        // Ids are ordered as text, so 0 is the first and 99 the last.
        Counters.increment(other, 1, () -> {
            write.add(Threads.start(() -> bulk.putAll(entries(100, 7))));
            Eventually.until(() -> redis.call("EXISTS", named(":i0")).equals(1L));
            Eventually.until(() -> redis.call("ZCARD", named("deadlines")).equals(2L));
            other.put(99, 1);
            assertThat(source.writes()).isZero();
        });

        write.get(0).join();
        assertThat(other.getAll(source.data().keySet())).isEqualTo(entries(100, 7));
    }

    @Test
    void bulkWriteThatLostSomeHoldsDropsThoseEntriesAndStoresTheRest() {
        int count = 70 * Partitions.BATCH;
        Cache<Integer, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        Cache<Integer, Integer> other = node();
        other.putAll(entries(count, 1));
        Object unheld = redis.call("GET", named(":i0"));
        source.onChange(changed -> {
            if (source.writes() == count - 1) {
                redis.call("MSET", named(":i0"), unheld, named(":i1"), unheld);
            }
        });
        Map<Integer, Integer> written = entries(count, 2);

        assertThatThrownBy(() -> cache.putAll(written)).hasMessageContaining("the entry was dropped");

        Map<Integer, Integer> kept = other.getAll(written.keySet());
        assertThat(kept.keySet()).hasSize(count - 2).doesNotContain(0, 1);
        assertThat(kept.values()).containsOnly(2);
    }
}
