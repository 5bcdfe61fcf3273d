package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.SizingAdvice;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds under every policy. */
@ParameterizedClass
@EnumSource(EvictionPolicy.class)
class EvictionPolicyTest extends CacheTestBase {
    @Parameter
    EvictionPolicy policy;

    private LarderConfiguration<String, String> configuration() {
        return strings().setEvictionPolicy(policy).setStatisticsEnabled(true);
    }

    private static void fill(LarderCache<String, String> cache, String prefix, int entries) {
        Caches.range(entries).forEach(id -> cache.put(prefix + id, "value"));
    }

    @Test
    void callerCanReadWhatItHasJustPutHoweverManyThatEvicts() {
        SplittableRandom random = new SplittableRandom(1);
        for (int bytes : new int[] {40, 100, 2_000}) {
            LarderCache<String, String> cache =
                    caches.create(configuration().setMaxBytes(bytes).setWeigher((key, value) -> value.length()));
            for (int step = 0; step < 10_000; step++) {
                String key = "key-" + random.nextInt(bytes / 4);
                String value = "v".repeat(step % 50 == 0 ? bytes : random.nextInt(40));
                cache.put(key, value);
                assertThat(cache.get(key)).isEqualTo(value);
            }
            assertThat(cache.metrics().bytes()).isLessThanOrEqualTo(bytes);
        }
    }

    @Test
    void expiredEntriesGoFirstAndLockedOnesNever() {
        LarderCache<String, String> cache = caches.create(configuration().setMaxEntries(200));
        fill(cache, "lasting-", 100);
        Caches.range(100).forEach(id -> cache.put("brief-" + id, "value", Duration.ofSeconds(1)));
        assertThat(cache.lock("lasting-0", Duration.ofHours(1), Duration.ZERO).value())
                .isEqualTo("value");
        advanceMillis(1_000);

        fill(cache, "new-", 100);
        assertThat(cache.metrics().evictedEntries()).isZero();

        fill(cache, "flood-", 5_000);
        assertThat(Caches.contents(cache)).hasSize(200).containsKey("lasting-0");
    }

    @Test
    void smallerBoundOnEntriesHoldsAtOnceAndALargerOneIsUsed() {
        LarderCache<String, String> cache = caches.create(configuration());
        fill(cache, "key-", 5_000);

        cache.setMaxEntries(10);
        assertThat(Caches.contents(cache)).hasSize(10);

        cache.setMaxEntries(300);
        fill(cache, "more-", 1_000);
        assertThat(Caches.contents(cache)).hasSize(300);
    }

    @Test
    void firstBoundOnBytesWeighsTheEntriesAndKeepsTheirVersionsDeadlinesAndLocks() {
        LarderCache<String, String> cache =
                caches.create(configuration().setMaxEntries(1_000).setExpiry(Expiry.sliding(Duration.ofMinutes(1))));
        fill(cache, "key-", 900);
        cache.put("own", "value", Duration.ofHours(1));
        var lock = cache.lock("key-0", Duration.ofHours(1), Duration.ZERO);
        long version = cache.getEntry("own").version();

        cache.setMaxBytes(10_000_000);

        assertThat(cache.metrics().bytes()).isBetween(901 * 100L, 901 * 300L);
        assertThat(cache.getEntry("own").version()).isEqualTo(version);
        advanceMillis(120_000);
        assertThat(cache.getEntry("own").timeLeft()).contains(Duration.ofHours(1));
        lock.putAndUnlock("written");
        assertThat(Caches.contents(cache)).containsOnlyKeys("own", "key-0");

        fill(cache, "more-", 900);
        cache.setMaxBytes(20_000);
        assertThat(cache.metrics().bytes()).isBetween(19_000L, 20_000L);
        Caches.contents(cache).keySet().forEach(cache::remove);
        assertThat(cache.metrics().bytes()).isZero();
    }

    @Test
    void boundsCanBeLoweredOverJmx() throws JMException {
        LarderCache<String, String> cache =
                caches.create("lowered-" + policy, configuration().setMaxEntries(100));
        fill(cache, "key-", 100);
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName bean = server.queryNames(
                        new ObjectName("dev.larder:type=CacheMetrics,Cache=lowered-" + policy + ",*"), null)
                .iterator()
                .next();

        server.setAttribute(bean, new Attribute("MaxEntries", 40L));
        assertThat(Caches.contents(cache)).hasSize(40);
        server.setAttribute(bean, new Attribute("MaxBytes", 1_000L));
        assertThat(Caches.contents(cache)).hasSizeBetween(1, 10);
    }

    @Test
    void adviceAgreesWithReplaysAtOtherSizesAndUnderTheOtherPolicy() {
        SplittableRandom random = new SplittableRandom(2);
        // Frequent keys, and a loop that does not fit.
        List<String> keys = Caches.range(100_000).stream()
                .map(step -> step % 4 == 0
                        ? "loop-" + step / 4 % 1_000
                        : "key-" + (int) Math.exp(random.nextDouble() * Math.log(20_000)))
                .toList();
        double tolerance = policy == EvictionPolicy.LRU ? 0.02 : 0.05;

        SizingAdvice advice = replay(keys, policy, 1_000).metrics().sizingAdvice();

        for (double times : new double[] {0.5, 1, 2, 4}) {
            assertThat(advice.hitRateAt(times).orElseThrow())
                    .as("at %s times", times)
                    .isCloseTo(
                            replay(keys, policy, (int) (1_000 * times))
                                    .metrics()
                                    .itemHitRate(),
                            within(tolerance));
        }
        double lru = replay(keys, EvictionPolicy.LRU, 1_000).metrics().itemHitRate();
        assertThat(advice.hitRateUnder(EvictionPolicy.LRU).orElseThrow()).isCloseTo(lru, within(0.01));
        assertThat(advice.hitRateUnder(EvictionPolicy.ADAPTIVE).orElseThrow())
                .isGreaterThan(lru + 0.03)
                .isCloseTo(
                        replay(keys, EvictionPolicy.ADAPTIVE, 1_000).metrics().itemHitRate(), within(0.05));
    }

    private LarderCache<String, String> replay(List<String> keys, EvictionPolicy chosen, int entries) {
        LarderCache<String, String> cache =
                caches.create(configuration().setEvictionPolicy(chosen).setMaxEntries(entries));
        for (String key : keys) {
            if (cache.get(key) == null) {
                cache.put(key, "value");
            }
        }
        return cache;
    }
}
