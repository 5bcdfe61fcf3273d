package dev.larder.disk;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Where a value is kept depends on its size and its use, and no caller can tell but by the metrics. */
class ValueSizesTest extends DiskFixture {
    @Test
    void keysWhoseValuesGrowAndShrinkKeepTheLatestThroughRestarts() {
        LarderCache<Integer, String> cache = open(onDisk());
        Map<Integer, String> expected = new HashMap<>();
        Random random = new Random(1);
        for (int step = 1; step <= 2000; step++) {
            int key = random.nextInt(30);
            switch (random.nextInt(6)) {
                case 0 -> assertThat(cache.getAndRemove(key)).isEqualTo(expected.remove(key));
                case 1 -> assertThat(cache.resetTimeout(key, ofDays(9))).isEqualTo(expected.containsKey(key));
                default -> {
                    String value = step + "x".repeat(random.nextInt(4000));
                    assertThat(cache.getAndPut(key, value)).isEqualTo(expected.put(key, value));
                }
            }
            if (step % 500 == 0) {
                cache = restart(cache);
                assertThat(contentsOf(cache)).isEqualTo(expected);
            }
        }
    }

    @Test
    void aFloodOfWritesLeavesTheValuesThatWereReadInTheHeap() {
        LarderCache<Integer, String> cache = open(this.<Integer, String>onDisk().setMaxEntries(10));
        IntStream.range(0, 100).forEach(key -> cache.put(key, "v"));
        IntStream.range(50, 55).forEach(cache::get);

        IntStream.range(100, 200).forEach(key -> cache.put(key, "v"));
        IntStream.range(50, 55).forEach(cache::get);

        assertThat(cache.metrics().diskHits()).isEqualTo(5);
        assertThat(cache.metrics().localHits()).isEqualTo(5);
    }
}
