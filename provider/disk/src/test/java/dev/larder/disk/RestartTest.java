package dev.larder.disk;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.larder.DiskSettings;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.testing.MapSource;
import java.io.InvalidClassException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.cache.CacheException;
import javax.cache.integration.CacheWriterException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RestartTest extends DiskFixture {
    private final AtomicInteger fetches = new AtomicInteger();

    record Sku(String shop, List<Integer> numbers) implements Serializable {}

    /** Reads as a class does whose serial version has changed. */
    static final class Changed implements Serializable {
        private static final long serialVersionUID = 1L;

        @SuppressWarnings("UnusedVariable")
        private void readObject(ObjectInputStream in) throws ObjectStreamException {
            throw new InvalidClassException("local class incompatible");
        }
    }

    @ParameterizedTest
    @EnumSource
    void writesAndRemovesOutliveTheRun(DiskSettings.Sync sync) {
        LarderCache<Object, Object> cache =
                open(onDisk().setDisk(DiskSettings.of(directory, 1 << 20).withSync(sync)));
        Sku sku = new Sku("north", List.of(1, 2));
        cache.putAll(Map.of("kept", 1, "replaced", 2, "removed", 3, sku, sku));
        cache.put("replaced", 4L);
        cache.remove("removed");

        assertThat(contentsOf(restart(cache))).isEqualTo(Map.of("kept", 1, "replaced", 4L, sku, sku));
    }

    @Test
    void clearedEntriesStayAway() {
        LarderCache<Integer, Integer> cache = open(onDisk());
        for (int i = 0; i < 5000; i++) {
            cache.put(i, i);
        }
        cache.clear();
        cache.put(7, 8);

        assertThat(contentsOf(restart(cache))).isEqualTo(Map.of(7, 8));
    }

    @Test
    void deadlinesAndAgesRunOnWhileTheCacheIsDown() {
        LarderCache<String, String> cache = open(onDisk());
        cache.put("short", "v", ofHours(2));
        cache.put("long", "v", ofHours(10));
        cache.put("shortened", "v");
        cache.resetTimeout("shortened", ofHours(2));
        long version = cache.getEntry("long").version();
        advance(ofHours(1));

        cache = restart(cache, ofHours(2));

        assertThat(contentsOf(cache)).containsOnlyKeys("long");
        LarderEntry<String, String> entry = cache.getEntry("long");
        assertThat(entry.version()).isEqualTo(version);
        assertThat(entry.timeLeft()).contains(ofHours(7));
        assertThat(entry.age()).isBetween(ofHours(3), ofHours(3).plusMillis(1));
        assertThat(cache.get("long", ofHours(2))).isNull();
    }

    @Test
    void slidingEntriesKeepTheirDeadlinesTimeoutsAndGreatestAge() {
        LarderCache<String, String> cache = open(this.<String, String>onDisk()
                .setExpiry(Expiry.sliding(ofHours(10)).atMost(ofHours(30))));
        cache.put("read", "v");
        cache.put("own", "v", ofHours(20));
        advance(ofMinutes(30));
        cache.get("read");

        cache = restart(cache, ofHours(9).plusMinutes(45));

        assertThat(cache.getEntry("read").timeLeft()).contains(ofHours(10));
        assertThat(cache.getEntry("own").timeLeft().orElseThrow())
                .isBetween(ofMinutes(19 * 60 + 44), ofMinutes(19 * 60 + 45));
    }

    @Test
    void versionsDoNotRepeatAndLocksEnd() {
        LarderCache<String, String> cache = open(onDisk());
        cache.put("gone", "v");
        long version = cache.getEntry("gone").version();
        cache.remove("gone");
        cache.put("locked", "v");
        cache.getAndLock("locked", ofDays(1));

        cache = restart(cache, Duration.ZERO);
        cache.put("gone", "v");

        assertThat(cache.getEntry("gone").version()).isGreaterThan(version);
        assertThat(cache.getAndLock("locked", ofDays(1)).value()).isEqualTo("v");
    }

    @Test
    void aFailedWriterLeavesTheOldValueForTheNextRunToo() {
        MapSource<String, String> source = new MapSource<>();
        LarderCache<String, String> cache = open(source.writeThrough(onDisk()));
        cache.put("key", "old");
        source.onChange(key -> {
            throw new IllegalStateException();
        });

        assertThatExceptionOfType(CacheWriterException.class).isThrownBy(() -> cache.put("key", "new"));

        assertThat(restart(cache).get("key")).isEqualTo("old");
    }

    @Test
    void pagesSurviveUnlessTheyHaveTagsOrWereInvalidated() {
        Query<String> plain = Query.of(String.class, "plain", 1);
        Query<String> tagged = Query.of(String.class, "tagged").withTags("orders");
        LarderCache<String, String> cache = open(onDisk());
        assertThat(List.of(page(cache, plain), page(cache, tagged))).containsExactly("1", "2");

        cache = restart(cache);
        assertThat(List.of(page(cache, plain), page(cache, tagged), page(cache, tagged)))
                .containsExactly("1", "3", "3");
        cache.invalidateQueries();

        assertThat(page(restart(cache), plain)).isEqualTo("4");
    }

    private String page(LarderCache<String, String> cache, Query<String> query) {
        return cache.with(RequestOptions.defaults().withMaxStaleness(ofDays(1)))
                .page(query, null, (asked, from) -> new Page<>(List.of("" + fetches.incrementAndGet()), null))
                .items()
                .get(0);
    }

    @Test
    void notFoundMarksLastForTheRun() {
        MapSource<String, String> source = new MapSource<>();
        LarderCache<String, String> cache =
                open(source.readThrough(this.<String, String>onDisk()).setNotFoundTimeout(ofDays(1)));
        cache.get("absent");
        cache.put("other", "v");
        cache.get("absent");
        assertThat(source.loadedKeys()).hasSize(1);

        restart(cache).get("absent");

        assertThat(source.loadedKeys()).hasSize(2);
        assertThat(log.entries()).isEmpty();
    }

    @Test
    void aValueWhoseClassHasChangedIsAMissButNoAbsence() {
        LarderCache<String, Object> first = open(onDisk());
        first.put("key", new Changed());
        LarderCache<String, Object> cache = restart(first);

        assertThat(cache.get("key")).isNull();
        assertThat(cache.metrics().undecodableValues()).isOne();
        assertThatExceptionOfType(CacheException.class).isThrownBy(() -> cache.replace("key", "a", "b"));
        assertThat(cache.get("key", key -> "loaded")).isEqualTo("loaded");
        assertThat(restart(cache).get("key")).isEqualTo("loaded");
    }

    @Test
    void entriesOfOtherTypesAreMisses() {
        try (LarderCache<Object, Object> cache = open(onDisk())) {
            cache.putAll(Map.of("fits", "v", "other value", 1, 2, "other key"));
        }

        LarderCache<String, String> cache = open(this.<String, String>onDisk().setTypes(String.class, String.class));

        assertThat(contentsOf(cache)).isEqualTo(Map.of("fits", "v"));
        assertThat(log.entries()).anyMatch(line -> line.contains("dropped 1 entries"));
    }

    @Test
    void aSmallerBoundKeepsTheLatestWrites() {
        try (LarderCache<Integer, byte[]> cache = open(onDisk())) {
            for (int i = 99; i >= 0; i--) {
                cache.put(i, new byte[1000]);
            }
            cache.put(99, new byte[1000]);
        }

        assertThat(contentsOf(open(onDisk(4000)))).containsOnlyKeys(99, 0, 1);
    }

    @Test
    void aCacheThatIsNotPersistentStartsEmptyAndLeavesNothing() {
        try (LarderCache<String, String> cache = open(onDisk())) {
            cache.put("earlier", "v");
        }
        LarderConfiguration<String, String> configuration = onDisk();
        LarderCache<String, String> cache =
                open(configuration.setDisk(DiskSettings.of(directory, 1 << 20).withPersistent(false)));
        cache.putAll(Map.of("a", "1", "b", "2"));
        assertThat(contentsOf(cache)).isEqualTo(Map.of("a", "1", "b", "2"));

        cache.close();

        assertThat(directory).isEmptyDirectory();
    }
}
