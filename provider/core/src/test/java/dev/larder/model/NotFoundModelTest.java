package dev.larder.model;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.testing.MapSource;
import dev.larder.testing.TestCaches;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A model of not-found marks alone, in a cache with room, while the source changes behind its back. */
class NotFoundModelTest {
    private static final int TIMEOUT = 6;

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    private final MapSource<Integer, Integer> source = new MapSource<>();
    private final Map<Integer, Integer> values = new HashMap<>();
    private final Map<Integer, Mark> marks = new HashMap<>();
    private int now;
    private int loads;

    private record Mark(int made, boolean byFunction) {}

    private Integer read(int key, boolean byFunction) {
        Mark mark = marks.get(key);
        boolean stopped = mark != null && now - mark.made() < TIMEOUT && (mark.byFunction() || !byFunction);
        if (!values.containsKey(key) && !stopped) {
            loads++;
            Integer loaded = source.data().get(key);
            if (loaded == null) {
                marks.put(key, new Mark(now, byFunction));
            } else {
                write(key, loaded);
            }
        }
        return values.get(key);
    }

    private void write(int key, Integer value) {
        marks.remove(key);
        values.compute(key, (same, old) -> value);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void cacheAsksItsSourceJustWhenTheModelDoes(int seed) {
        LarderCache<Integer, Integer> cache = caches.create(
                source.readThrough(caches.configuration()).setMaxEntries(100).setNotFoundTimeout(ofSeconds(TIMEOUT)));
        Random random = new Random(seed);
        for (int step = 0; step < 3000; step++) {
            int key = random.nextInt(4);
            switch (random.nextInt(16)) {
                case 0 -> source.with(key, step);
                case 1, 2 -> source.data().remove(key);
                case 3 -> {
                    cache.put(key, step);
                    write(key, step);
                }
                case 4, 5 -> {
                    assertThat(cache.remove(key)).isEqualTo(values.containsKey(key));
                    write(key, null);
                }
                case 6 -> {
                    caches.ticker().advance(ofSeconds(key));
                    now += key;
                }
                case 7 -> assertThat(cache.containsKey(key)).isEqualTo(values.containsKey(key));
                case 8, 9 -> assertThat(cache.get(key, source::load)).isEqualTo(read(key, true));
                case 10 -> assertThat(cache.async().get(key).join()).isEqualTo(read(key, false));
                default -> assertThat(cache.get(key)).isEqualTo(read(key, false));
            }
            if (step % 100 == 99) {
                assertThat(source.loadedKeys()).hasSize(loads);
                cache.clear();
                values.clear();
                marks.clear();
            }
        }
    }
}
