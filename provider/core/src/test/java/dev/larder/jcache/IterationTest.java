package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import dev.larder.LarderEntry;
import dev.larder.testing.Beans;
import dev.larder.testing.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntFunction;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IterationTest extends CacheTestBase {
    private static IntFunction<String> keys(boolean colliding) {
        return index -> colliding ? Caches.collidingString(index, 16) : "k" + index;
    }

    @Test
    void iteratorOfAnEmptyCacheHasNothingToGiveOrRemove() {
        Iterator<Cache.Entry<Object, Object>> entries = caches.create().iterator();

        assertThatIllegalStateException().isThrownBy(entries::remove);
        assertThat(entries.hasNext()).isFalse();
        assertThatThrownBy(entries::next).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void removeTakesTheEntryLastGivenEvenAfterHasNextAndOnlyOnce() {
        Cache<String, String> cache = caches.create();
        cache.putAll(Caches.each(List.of("a", "b"), "v"));
        Iterator<Cache.Entry<String, String>> entries = cache.iterator();
        String first = entries.next().getKey();

        assertThat(entries.hasNext()).isTrue();
        entries.remove();

        assertThatIllegalStateException().isThrownBy(entries::remove);
        assertThat(Caches.contents(cache)).hasSize(1).doesNotContainKey(first);
    }

    @Test
    void abandonedIteratorCountsNothing() {
        Cache<String, String> cache = caches.create(strings().setStatisticsEnabled(true));
        cache.put("k", "v");

        assertThat(cache.iterator()).isNotNull();

        assertThat(Beans.statistics(cache).getCacheGets()).isZero();
    }

    @Test
    void iteratorSkipsEntriesThatExpireWhileItIsOpen() {
        Cache<String, String> cache = caches.create(strings().setExpiry(Expiry.absolute(Duration.ofSeconds(1))));
        cache.putAll(Caches.each(List.of("a", "b", "c"), "v"));
        Iterator<Cache.Entry<String, String>> entries = cache.iterator();
        entries.next();

        advanceMillis(1000);

        assertThat(entries.hasNext()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stableKeysAreSeenOnceWhileTheTableGrowsBetweenSteps(boolean colliding) {
        IntFunction<String> key = keys(colliding);
        for (int stable : new int[] {3, 7, 200}) {
            Cache<String, String> cache = caches.create();
            Caches.range(stable).forEach(index -> cache.put(key.apply(index), "stable"));
            List<String> seen = new ArrayList<>();
            int next = stable;

            for (Cache.Entry<String, String> entry : cache) {
                if (entry.getValue().equals("stable")) {
                    seen.add(entry.getKey());
                    cache.put(entry.getKey(), "stable");
                    for (int added = 0; added < 40 && next < 10_000; added++) {
                        cache.put(key.apply(next++), "added");
                    }
                }
            }

            assertThat(seen).hasSize(stable).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stableKeysAreSeenOnceUnderRacingWrites(boolean colliding) {
        IntFunction<String> key = keys(colliding);
        for (int round = 0; round < 10; round++) {
            Cache<String, String> cache = caches.create();
            Caches.range(100).forEach(index -> cache.put(key.apply(index), "stable"));

            Race.run(
                    () -> Caches.range(5000).forEach(index -> cache.put(key.apply(index % 100), "stable")),
                    () -> Caches.range(5000).forEach(index -> {
                        cache.put(key.apply(200 + index), "passing");
                        cache.remove(key.apply(200 + index / 2));
                    }),
                    () -> {
                        for (int pass = 0; pass < 20; pass++) {
                            List<String> seen = new ArrayList<>();
                            cache.forEach(entry -> {
                                if (entry.getValue().equals("stable")) {
                                    seen.add(entry.getKey());
                                }
                            });
                            assertThat(seen).hasSize(100).doesNotHaveDuplicates();
                        }
                    });
        }
    }

    @Test
    void entryOfACacheWithoutExpiryKnowsItsAge() {
        Cache<String, String> cache = caches.create(strings());
        advanceMillis(7000);
        cache.put("a", "v");
        advanceMillis(5000);

        LarderEntry<?, ?> entry = cache.iterator().next().unwrap(LarderEntry.class);

        assertThat(entry.age()).isBetween(Duration.ofMillis(5000), Duration.ofMillis(5100));
        assertThat(entry.timeLeft()).isEmpty();
    }

    @Test
    void ageOfAnEntryWithoutADeadlineIsTakenOnceWhenItIsUnwrapped() {
        Cache<String, String> cache = caches.create(strings());
        cache.put("a", "v");
        Cache.Entry<String, String> plain = cache.iterator().next();
        advanceMillis(5000);
        cache.put("a", "later");

        LarderEntry<?, ?> entry = plain.unwrap(LarderEntry.class);
        advanceMillis(5000);

        assertThat(entry.getValue()).isEqualTo("v");
        assertThat(entry.age()).isBetween(Duration.ofMillis(5000), Duration.ofMillis(5100));
    }
}
