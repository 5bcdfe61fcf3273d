package dev.larder.features;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.testing.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.cache.event.EventType;
import org.junit.jupiter.api.Test;

class VersionTest extends FeatureFixture {
    @Test
    void versionNeverRepeatsForAKeyHoweverItsEntryLeft() {
        var cache = cacheOfAtMost(1);
        List<Runnable> interruptions = List.of(
                () -> {},
                () -> cache.remove("k"),
                cache::clear,
                cache::removeAll,
                () -> cache.put("evicts k", "v"),
                () -> advance(ofSeconds(1)));
        List<Long> versions = new ArrayList<>();
        for (Runnable interruption : interruptions) {
            for (int i = 0; i < 500; i++) {
                cache.put("k", "same", ofSeconds(1));
                versions.add(cache.getEntry("k").version());
                interruption.run();
            }
        }

        assertThat(new HashSet<>(versions)).hasSameSizeAs(versions);
    }

    @Test
    void manyWritesInOneInstantKeepVersionsDistinctAndAgesHonest() {
        var cache = caches.<String, String>create();
        Set<Long> versions = new HashSet<>();
        for (int i = 0; i < 100_000; i++) {
            cache.put("k", "v");
            versions.add(cache.getEntry("k").version());
        }
        advance(ofSeconds(1));

        assertThat(versions).hasSize(100_000);
        assertThat(cache.getEntry("k").age()).isBetween(ofSeconds(1), ofMillis(1005));
    }

    @Test
    void loadThatBeganBeforeARemovedWriteDoesNotRepeatItsVersion() {
        var cache = cache();
        Set<Long> versions = new HashSet<>();
        for (int i = 0; i < 100; i++) {
            cache.with(youngerThan(Duration.ZERO)).get("k", key -> "loaded");
            versions.add(cache.getEntry("k").version());
            cache.put("k", "written");
            versions.add(cache.getEntry("k").version());
            cache.remove("k");
        }

        assertThat(versions).hasSize(200);
    }

    @Test
    void readsAndLocksLeaveTheVersionAlone() {
        var cache = cache(Expiry.sliding(ofMinutes(1)));
        cache.put("k", "v");
        long version = cache.getEntry("k").version();

        advance(ofSeconds(1));
        cache.get("k");
        cache.getAndLock("k", LEASE).unlock(ofHours(1));

        assertThat(cache.getEntry("k").version()).isEqualTo(version);
    }

    @Test
    void versionedWritesSucceedOnlyOnTheCurrentVersion() {
        var cache = cache();
        cache.put("k", "first");
        long first = cache.getEntry("k").version();

        assertThat(cache.replaceIfVersion("k", first, "second")).isTrue();
        assertThat(cache.replaceIfVersion("k", first, "third")).isFalse();
        assertThat(cache.removeIfVersion("k", first)).isFalse();
        assertThat(cache.get("k")).isEqualTo("second");
        assertThat(cache.removeIfVersion("k", cache.getEntry("k").version())).isTrue();
        assertThat(listener.types()).containsExactly(EventType.CREATED, EventType.UPDATED, EventType.REMOVED);
    }

    @Test
    void versionedWritesOfAnAbsentOrExpiredKeyDoNothing() {
        var cache = cacheOverSource();
        cache.put("k", "v", ofSeconds(1));
        long version = cache.getEntry("k").version();
        advance(ofSeconds(1));
        source.forgetCalls();

        for (long guess : new long[] {version, 0, -1}) {
            assertThat(cache.replaceIfVersion("k", guess, "new")).isFalse();
            assertThat(cache.removeIfVersion("k", guess)).isFalse();
        }
        assertThat(source.calls()).isEmpty();
    }

    @Test
    void getEntryNeverLoads() {
        source.with("k", "v");

        assertThat(cacheOverSource().getEntry("k")).isNull();
        assertThat(source.calls()).isEmpty();
    }

    @Test
    void entryIsASnapshotAndAnIteratorsEntryUnwrapsToTheSame() {
        var cache = cache(Expiry.absolute(ofMinutes(1)));
        cache.put("k", "v");
        advance(ofSeconds(15));
        LarderEntry<?, ?> read = cache.getEntry("k");
        LarderEntry<?, ?> iterated = cache.iterator().next().unwrap(LarderEntry.class);

        advance(ofSeconds(15));
        cache.put("k", "later");

        assertThat(List.of(read, iterated)).allSatisfy(entry -> {
            assertThat(entry.getKey()).isEqualTo("k");
            assertThat(entry.getValue()).isEqualTo("v");
            assertThat(entry.version()).isEqualTo(read.version());
            assertThat(entry.age()).isBetween(ofSeconds(15), ofMillis(15_005));
            assertThat(entry.timeLeft()).contains(ofSeconds(45));
        });
    }

    @Test
    void threadsThatIncrementByVersionLoseNothing() {
        LarderCache<String, Integer> cache = caches.create();
        cache.put("n", 0);

        Race.run(4, thread -> {
            for (int done = 0; done < 5000; ) {
                LarderEntry<String, Integer> seen = cache.getEntry("n");
                done += cache.replaceIfVersion("n", seen.version(), seen.getValue() + 1) ? 1 : 0;
            }
        });

        assertThat(cache.get("n")).isEqualTo(20_000);
    }
}
