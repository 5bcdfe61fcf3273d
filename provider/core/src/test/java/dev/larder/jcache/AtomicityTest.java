package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.testing.MapSource;
import dev.larder.testing.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Races between operations. */
class AtomicityTest extends CacheTestBase {
    private static final int THREADS = 4;

    /** Set-ups whose writes take different paths. */
    enum Setup {
        BY_REFERENCE,
        SLIDING,
        WRITE_THROUGH
    }

    private LarderCache<Integer, Integer> create(Setup setup) {
        LarderConfiguration<Integer, Integer> configuration = caches.configuration();
        return caches.create(
                switch (setup) {
                    case BY_REFERENCE -> configuration.setStoreByValue(false);
                    case SLIDING -> configuration.setExpiry(Expiry.sliding(Duration.ofHours(1)));
                    case WRITE_THROUGH -> new MapSource<Integer, Integer>().writeThrough(configuration);
                });
    }

    @ParameterizedTest
    @EnumSource
    void everyWayOfIncrementingLosesNoUpdate(Setup setup) {
        LarderCache<Integer, Integer> cache = create(setup);
        cache.put(0, 0);

        Race.run(THREADS, thread -> {
            for (int done = 0; done < 15_000; ) {
                LarderEntry<Integer, Integer> seen = cache.getEntry(0);
                boolean counted = switch (done % 3) {
                    case 0 -> cache.replace(0, seen.getValue(), seen.getValue() + 1);
                    case 1 -> cache.replaceIfVersion(0, seen.version(), seen.getValue() + 1);
                    default -> cache.invoke(0, Caches.increment()) > 0;
                };
                done += counted ? 1 : 0;
            }
        });

        assertThat(cache.get(0)).isEqualTo(THREADS * 15_000);
    }

    @ParameterizedTest
    @EnumSource
    void everyValueThatGoesInComesOutExactlyOnce(Setup setup) {
        Cache<Integer, Integer> cache = create(setup);
        AtomicLong balance = new AtomicLong();

        Race.run(THREADS, thread -> {
            Random random = new Random(thread);
            for (int step = 0; step < 40_000; step++) {
                int key = random.nextInt(3);
                int value = 1 + random.nextInt(1000);
                balance.addAndGet(
                        switch (random.nextInt(5)) {
                            case 0 -> value - orZero(cache.getAndPut(key, value));
                            case 1 -> cache.putIfAbsent(key, value) ? value : 0;
                            case 2 -> -orZero(cache.getAndRemove(key));
                            case 3 -> {
                                Integer old = cache.getAndReplace(key, value);
                                yield old == null ? 0 : value - old;
                            }
                            default -> {
                                int seen = orZero(cache.get(key));
                                yield cache.remove(key, seen) ? -seen : 0;
                            }
                        });
            }
        });

        assertThat(Caches.contents(cache).values().stream()
                        .mapToLong(value -> value)
                        .sum())
                .isEqualTo(balance.get());
    }

    @Test
    void threadReadsItsOwnWritesWhileOthersMakeTheTableGrow() {
        for (int round = 0; round < 20; round++) {
            LarderCache<Integer, Integer> cache = create(Setup.BY_REFERENCE);

            Race.run(THREADS, thread -> {
                for (int key = thread; key < 20_000; key += THREADS) {
                    cache.put(key * 31, key);
                    int earlier = thread + THREADS * ThreadLocalRandom.current().nextInt(key / THREADS + 1);
                    assertThat(cache.get(earlier * 31)).isEqualTo(earlier);
                }
            });

            assertThat(cache.metrics().entries()).isEqualTo(20_000);
            cache.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void cacheAndWriterAgreeAfterRacingSingleAndBulkWritesAndLoads(int percentFailing) {
        MapSource<Integer, Integer> numbers = new MapSource<Integer, Integer>()
                .onLoad(key -> Race.giveWay())
                .onChange(key -> {
                    if (ThreadLocalRandom.current().nextInt(100) < percentFailing) {
                        throw failure;
                    }
                });
        Cache<Integer, Integer> cache = caches.create(numbers.readAndWriteThrough(caches.configuration()));

        // Later writes would hide a disagreement, so there are many short rounds.
        for (int round = 0; round < 100; round++) {
            int seed = round * THREADS;
            Race.run(THREADS, thread -> {
                Random random = new Random(seed + thread);
                for (int step = 0; step < 100; step++) {
                    try {
                        changeOrLoad(cache, random);
                    } catch (CacheException e) {
                        assertThat(e).hasRootCause(failure);
                    }
                }
            });

            assertThat(cache.getAll(new LinkedHashSet<>(Caches.range(6)))).isEqualTo(numbers.data());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bulkCallsInOppositeOrdersDoNotDeadlockEvenOnKeysWithOneHash(boolean writeThrough) {
        Cache<String, String> cache =
                caches.create(source.readAndWriteThrough(listened()).setWriteThrough(writeThrough));

        Race.run(THREADS, thread -> {
            List<String> keys = new ArrayList<>(List.of("a", "b"));
            Caches.range(32).forEach(index -> keys.add(Caches.collidingString(index, 5)));
            if (thread % 2 == 1) {
                Collections.reverse(keys);
            }
            Map<String, String> entries = Caches.each(keys, "v");
            for (int step = 0; step < 300; step++) {
                cache.putAll(entries);
                cache.invokeAll(entries.keySet(), Update.setting("v")).values().forEach(result -> result.get());
                cache.removeAll(entries.keySet());
                cache.getAll(entries.keySet());
                cache.removeAll();
            }
        });

        assertThat(Caches.contents(cache).values()).allMatch("v"::equals);
    }

    private static void changeOrLoad(Cache<Integer, Integer> cache, Random random) {
        int value = random.nextInt(1_000_000);
        Map<Integer, Integer> entries = Caches.each(random.ints(3, 0, 6).boxed().toList(), value);
        int key = random.nextInt(6);
        switch (random.nextInt(10)) {
            case 0 -> cache.put(key, value);
            case 1 -> cache.putAll(entries);
            case 2 -> cache.remove(key);
            case 3 -> cache.removeAll(entries.keySet());
            case 4 -> cache.invoke(key, Caches.increment());
            case 5 -> cache.putIfAbsent(key, value);
            case 6 -> cache.getAndReplace(key, value);
            case 7 -> cache.getAll(entries.keySet());
            case 8 -> cache.get(key);
            default -> cache.clear();
        }
    }

    private static int orZero(Integer value) {
        return value == null ? 0 : value;
    }
}
