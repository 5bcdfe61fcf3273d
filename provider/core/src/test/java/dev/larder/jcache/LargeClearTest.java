package dev.larder.jcache;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.Garbage;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A cache with too many entries to be cleared one by one. */
class LargeClearTest extends CacheTestBase {
    private static final int ENTRIES = 3_000;

    private LarderCache<String, String> filled(LarderConfiguration<String, String> configuration) {
        LarderCache<String, String> cache = caches.create(configuration.setStoreByValue(false));
        fill(cache, "key-");
        return cache;
    }

    private static void fill(LarderCache<String, String> cache, String prefix) {
        Caches.range(ENTRIES).forEach(id -> cache.put(prefix + id, "value"));
    }

    @Test
    void leavesNothingAndAllItsRoomAndNoVersionComesAgain() {
        LarderCache<String, String> cache =
                filled(strings().setMaxEntries(ENTRIES).setEvictionEnabled(false));
        long version = cache.getEntry("key-7").version();

        cache.clear();

        assertThat(cache.get("key-7")).isNull();
        assertThat(cache.iterator()).isExhausted();
        assertThat(cache.putIfAbsent("key-7", "again")).isTrue();
        assertThat(cache.getEntry("key-7").version()).isGreaterThan(version);
        cache.remove("key-7");
        fill(cache, "other-");
        assertThat(cache.metrics().entries()).isEqualTo(ENTRIES);
    }

    @Test
    void writeInFlightComesBeforeTheClearAndStillKeepsOthersFromItsKey() {
        LarderCache<String, String> cache = filled(strings());
        AtomicInteger inside = new AtomicInteger();
        Task<Object> slow = Task.call(() -> cache.invoke("key-1", (entry, arguments) -> {
            inside.incrementAndGet();
            gate.pass();
            entry.setValue("late");
            return inside.decrementAndGet();
        }));
        gate.awaitArrival();

        cache.clear();
        Task<String> next = Task.call(
                () -> cache.invoke("key-1", (entry, arguments) -> inside.get() + " inside, " + entry.getValue()));
        fill(cache, "other-");
        gate.open();

        slow.join();
        assertThat(next.join()).isEqualTo("0 inside, null");
        assertThat(cache.metrics().entries()).isEqualTo(ENTRIES);
    }

    @Test
    void endsLocksAndLeavesExpiryWorking() {
        LarderCache<String, String> cache = filled(strings());
        assertThat(cache.lock("key-1", Duration.ofHours(1), Duration.ZERO).value())
                .isEqualTo("value");
        cache.put("key-2", "brief", Duration.ofSeconds(1));

        cache.clear();
        cache.put("key-1", "brief", Duration.ofSeconds(2));
        advanceMillis(2_000);
        cache.cleanUp();

        assertThat(cache.metrics().entries()).isZero();
    }

    @Test
    void letsGoOfTheValuesThoughNobodyUsesTheCache() {
        LarderCache<String, String> cache = filled(strings());
        cache.put("watched", "value".repeat(2));
        WeakReference<String> value = new WeakReference<>(cache.get("watched"));

        cache.clear();

        Garbage.assertCollected(value);
    }

    @ParameterizedTest
    @EnumSource
    void countsAndBoundsAreRightAfterRacingWritesAndClears(EvictionPolicy policy) {
        LarderCache<String, String> cache = filled(strings()
                .setEvictionPolicy(policy)
                .setMaxEntries(ENTRIES / 2)
                .setWeigher((key, value) -> value.length()));

        Race.run(4, thread -> {
            SplittableRandom random = new SplittableRandom(thread);
            for (int step = 1; step <= 60_000; step++) {
                String key = "key-" + random.nextInt(2 * ENTRIES);
                if (step % 6_000 == 1_000 * thread + 1) {
                    cache.clear();
                } else if (step % 8 == 0) {
                    cache.remove(key);
                } else if (step % 8 == 1) {
                    cache.put(key, "timed", Duration.ofHours(1));
                } else {
                    cache.put(key, "v".repeat(random.nextInt(9)));
                }
            }
        });

        // The background may be in the middle of sweeping up a node.
        eventually().untilAsserted(() -> {
            var contents = Caches.contents(cache);
            assertThat(cache.metrics().entries()).isEqualTo(contents.size()).isLessThanOrEqualTo(ENTRIES / 2);
            assertThat(cache.metrics().bytes())
                    .isEqualTo(
                            contents.values().stream().mapToLong(String::length).sum());
        });
    }
}
