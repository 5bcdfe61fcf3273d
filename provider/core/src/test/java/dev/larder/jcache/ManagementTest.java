package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderConfiguration;
import dev.larder.testing.Beans;
import dev.larder.testing.Race;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statistics and MBeans. */
class ManagementTest extends CacheTestBase {
    private final Set<ObjectName> earlierBeans = Beans.registered();

    private LarderConfiguration<String, String> managed() {
        return strings().setStatisticsEnabled(true).setManagementEnabled(true);
    }

    private Set<ObjectName> newBeans() {
        Set<ObjectName> names = new HashSet<>(Beans.registered());
        names.removeAll(earlierBeans);
        return names;
    }

    @Test
    void statisticsAreExactUnderThreads() {
        Cache<String, String> cache = caches.create(managed());
        long each = 20_000;

        Race.run(4, thread -> {
            String key = "k" + thread;
            for (int step = 0; step < each; step++) {
                cache.put(key, "v");
                cache.get(key);
                cache.get(key);
                cache.remove(key);
                cache.get(key);
            }
        });

        CacheStatisticsMXBean statistics = Beans.statistics(cache);
        assertThat(statistics.getCachePuts()).isEqualTo(4 * each);
        assertThat(statistics.getCacheRemovals()).isEqualTo(4 * each);
        assertThat(statistics.getCacheHits()).isEqualTo(8 * each);
        assertThat(statistics.getCacheMisses()).isEqualTo(4 * each);
        assertThat(statistics.getCacheGets()).isEqualTo(12 * each);
    }

    @Test
    void statisticsAreExactAcrossShortLivedThreadsAndAfterClear() {
        Cache<String, String> cache = caches.create(managed());
        CacheStatisticsMXBean statistics = Beans.statistics(cache);
        Runnable work = () -> Caches.range(50).forEach(step -> {
            cache.put("present", "v");
            cache.get("present");
            cache.get("present");
            cache.get("absent");
        });

        for (int round = 0; round < 2; round++) {
            // This thread outlives the clear, and the others do not.
            work.run();
            for (int wave = 0; wave < 10; wave++) {
                Race.run(20, thread -> work.run());
            }
            assertThat(statistics.getCachePuts()).isEqualTo(201 * 50);
            assertThat(statistics.getCacheHits()).isEqualTo(201 * 100);
            assertThat(statistics.getCacheMisses()).isEqualTo(201 * 50);

            statistics.clear();
            assertThat(statistics.getCachePuts()).isZero();
            assertThat(statistics.getCacheGets()).isZero();
        }
    }

    @Test
    void everyEntryThatRacingWritersAddIsPresentOrCountedAsEvicted() {
        Cache<String, String> cache = caches.create(managed().setMaxEntries(100));

        Race.run(4, thread -> Caches.range(20_000).forEach(key -> cache.put(thread + "-" + key, "v")));

        assertThat(Beans.statistics(cache).getCacheEvictions())
                .isEqualTo(80_000 - Caches.contents(cache).size());
    }

    /** Each put spends 50 microseconds in its weigher, and the mean cannot exceed what the caller saw by much. */
    @Test
    void averagePutTimeIsInMicrosecondsAndNearTheTrueMean() {
        Cache<String, String> cache = caches.create(new LarderConfiguration<String, String>()
                .setStatisticsEnabled(true)
                .setMaxBytes(1 << 20)
                .setWeigher((key, value) -> spin(50)));

        long start = System.nanoTime();
        Caches.range(1000).forEach(key -> cache.put("k" + key, "v"));
        float meanMicros = (System.nanoTime() - start) / 1e6f;

        // The times are sampled, so one stalled put may weigh up to a hundred times its share.
        assertThat(Beans.statistics(cache).getAveragePutTime()).isBetween(50f, 100 * meanMicros);
        assertThat(Beans.statistics(cache).getAverageGetTime()).isZero();
    }

    @Test
    void oneCallOfEachKindGivesAveragesAboveZero() {
        Cache<String, String> cache =
                caches.create(new LarderConfiguration<String, String>().setStatisticsEnabled(true));

        cache.put("k", "v");
        cache.get("k");
        cache.remove("k");

        CacheStatisticsMXBean statistics = Beans.statistics(cache);
        assertThat(statistics.getAveragePutTime()).isPositive();
        assertThat(statistics.getAverageGetTime()).isPositive();
        assertThat(statistics.getAverageRemoveTime()).isPositive();
    }

    @Test
    void statisticsCountOnlyWhileTheyAreOn() {
        Cache<String, String> cache = caches.create();
        cache.put("k", "v");
        cache.get("k");

        caches.manager().enableStatistics(cache.getName(), true);
        cache.get("k");

        assertThat(Beans.statistics(cache).getCacheHits()).isEqualTo(1);
        assertThat(Beans.statistics(cache).getCachePuts()).isZero();
        caches.manager().enableStatistics(cache.getName(), false);
        assertThat(newBeans()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shop.Prices.find(java.lang.String,int)",
                "a#b",
                "a b",
                "a=b",
                "a*b",
                "a?b",
                "a\"b",
                "a*\"b",
                "\"a\"",
                "a\\b",
                "a\nb",
                "a,type=b",
                "find(int[])",
                ""
            })
    void anyNameIsKeptAndGetsTwoBeansUntilTheCacheIsDestroyed(String name) {
        Cache<String, String> cache = caches.create(name, managed());

        assertThat(cache.getName()).isEqualTo(name);
        assertThat(caches.manager().getCacheNames()).containsExactly(name);
        assertThat(newBeans())
                .extracting(bean -> bean.getKeyProperty("type"))
                .containsExactlyInAnyOrder("CacheStatistics", "CacheConfiguration");

        caches.manager().destroyCache(name);
        assertThat(newBeans()).isEmpty();
    }

    @Test
    void cachesWhoseNamesGiveOneBeanNameKeepBeansOfTheirOwn() {
        Cache<String, String> first = caches.create("a:b", managed());
        Set<ObjectName> beansOfFirst = newBeans();
        Cache<String, String> second = caches.create("a=b", managed());
        assertThat(newBeans()).hasSize(4);

        second.close();
        assertThat(newBeans()).isEqualTo(beansOfFirst);
        first.close();
        assertThat(newBeans()).isEmpty();
    }

    @Test
    void managerWithTheSameUriLeavesAnothersBeansAlone() throws Exception {
        Cache<String, String> cache = caches.create("shared", managed());
        cache.put("k", "v");

        try (URLClassLoader loader = new URLClassLoader(new URL[0]);
                CacheManager twin = Caching.getCachingProvider()
                        .getCacheManager(caches.manager().getURI(), loader)) {
            twin.createCache("shared", managed());
        }

        assertThat(newBeans()).hasSize(2);
        assertThat(Beans.statistics(cache).getCachePuts()).isEqualTo(1);
    }

    private static long spin(long micros) {
        long end = System.nanoTime() + TimeUnit.MICROSECONDS.toNanos(micros);
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
        return 1;
    }
}
