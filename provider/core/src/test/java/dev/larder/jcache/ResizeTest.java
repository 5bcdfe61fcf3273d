package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.testing.Garbage;
import dev.larder.testing.Race;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that are too large to be resized in one step, and so are in two arrays for a while. */
class ResizeTest extends CacheTestBase {
    private static final int MANY = 70_000;

    private LarderCache<Integer, Integer> create() {
        return caches.create(caches.<Integer, Integer>configuration().setStoreByValue(false));
    }

    @Test
    void stableKeysAreFoundAndWalkedOnceWhileTheTableGrowsAndShrinks() {
        LarderCache<Integer, Integer> cache = create();
        List<Integer> stable =
                Caches.range(500).stream().map(key -> -1 - key * 977).toList();
        stable.forEach(key -> cache.put(key, key));
        AtomicBoolean done = new AtomicBoolean();

        Race.run(
                () -> {
                    for (int round = 0; round < 5; round++) {
                        Caches.range(MANY).forEach(key -> cache.put(key, key));
                        Caches.range(MANY).forEach(cache::remove);
                    }
                    done.set(true);
                },
                () -> {
                    do {
                        assertThat(stable).allMatch(key -> key.equals(cache.get(key)) && cache.replace(key, key));
                    } while (!done.get());
                },
                () -> {
                    do {
                        assertThat(keysOf(cache).stream().filter(key -> key < 0).sorted())
                                .isEqualTo(stable.stream().sorted().toList());
                    } while (!done.get());
                });

        assertThat(cache.metrics().entries()).isEqualTo(stable.size());
    }

    @Test
    void keysThatComeInTheOrderOfAnotherCachesIteratorAreAllKept() {
        LarderCache<Integer, Integer> original = create();
        Caches.range(MANY).forEach(key -> original.put(key, key));
        LarderCache<Integer, Integer> copy = create();

        original.forEach(entry -> copy.put(entry.getKey(), entry.getValue()));

        assertThat(Caches.range(MANY)).allMatch(key -> key.equals(copy.get(key)));
        assertThat(keysOf(copy)).hasSize(MANY);
    }

    @Test
    void deadlinesAreFoundWhereverAResizeHasGotTo() {
        for (int entries = 7_000; entries < 9_000; entries += 50) {
            LarderCache<Integer, Integer> cache = caches.create(caches.<Integer, Integer>configuration()
                    .setMaxEntries(entries)
                    .setEvictionEnabled(false));
            Caches.range(entries).forEach(key -> cache.put(key, key, Duration.ofSeconds(1)));
            advanceMillis(1000);

            Caches.range(entries).forEach(key -> cache.put(-1 - key, key));

            assertThat(keysOf(cache)).hasSize(entries).allMatch(key -> key < 0);
            cache.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, MANY})
    void cacheThatHasEvictedAndThenEmptiedKeepsNoKey(int bound) {
        LarderCache<Object, Integer> cache = caches.create(
                caches.<Object, Integer>configuration().setStoreByValue(false).setMaxEntries(bound));
        List<WeakReference<Object>> keys = new ArrayList<>();
        for (int i = 0; i <= bound; i++) {
            Object key = new Object();
            keys.add(new WeakReference<>(key));
            cache.put(key, i, Duration.ofSeconds(1));
        }

        advanceMillis(1000);

        Garbage.assertCollected(keys.get(10));
        assertThat(cache.isClosed()).isFalse();
    }

    private static List<Integer> keysOf(Cache<Integer, Integer> cache) {
        List<Integer> keys = new ArrayList<>();
        cache.forEach(entry -> keys.add(entry.getKey()));
        return keys;
    }
}
