package dev.larder.features;

import static dev.larder.RequestOptions.defaults;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.Query;
import dev.larder.RequestOptions;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import dev.larder.testing.TestCaches;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import javax.cache.Cache;
import javax.cache.management.CacheStatisticsMXBean;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.ObjectName;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cache of strings on a fake clock, with statistics on, a listener, and a source that tests can wire in. */
abstract class FeatureFixture {
    static final Duration LEASE = ofSeconds(30);
    static final Duration HUGE = ChronoUnit.FOREVER.getDuration();
    static final Query<String> NAMES = Query.of(String.class, "select name").withPageSize(2);

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    final MapSource<String, String> source = new MapSource<>();
    final RecordingListener<String, String> listener = new RecordingListener<>();
    final Rows rows = new Rows("a", "b", "c", "d", "e");

    /** Never expires, and has no bound, loader or writer. */
    LarderConfiguration<String, String> plain() {
        return caches.<String, String>configuration()
                .setStatisticsEnabled(true)
                .addCacheEntryListenerConfiguration(listener.synchronous());
    }

    LarderCache<String, String> cache() {
        return caches.create(plain());
    }

    LarderCache<String, String> cache(Expiry expiry) {
        return caches.create(plain().setExpiry(expiry));
    }

    LarderCache<String, String> cacheOfAtMost(long entries) {
        return caches.create(plain().setMaxEntries(entries));
    }

    /** A new node that reads and writes through to the source. */
    LarderCache<String, String> cacheOverSource() {
        return caches.create(source.readAndWriteThrough(plain()));
    }

    void advance(Duration time) {
        caches.ticker().advance(time);
    }

    /** Checks to the nanosecond that the entry lives this much longer, without reading it. */
    void assertExpiresIn(Cache<String, String> cache, String key, Duration time) {
        advance(time.minusNanos(1));
        assertThat(cache.containsKey(key))
                .as("present just before the deadline")
                .isTrue();
        advance(ofNanos(1));
        assertThat(cache.containsKey(key)).as("present at the deadline").isFalse();
    }

    static RequestOptions youngerThan(Duration maxStaleness) {
        return defaults().withMaxStaleness(maxStaleness);
    }

    static List<String> keysOf(Cache<String, String> cache) {
        List<String> keys = new ArrayList<>();
        cache.forEach(entry -> keys.add(entry.getKey()));
        return keys;
    }

    static CacheStatisticsMXBean statisticsOf(Cache<?, ?> cache) throws JMException {
        return JMX.newMXBeanProxy(
                ManagementFactory.getPlatformMBeanServer(),
                beansOf(cache, "javax.cache:type=CacheStatistics").get(0),
                CacheStatisticsMXBean.class);
    }

    /** The cache's MBeans of one type. A colon, which may not be in a name, may be spelt in any way. */
    static List<ObjectName> beansOf(Cache<?, ?> cache, String type) throws JMException {
        String manager = cache.getCacheManager().getURI().toString().replace(':', '?');
        ObjectName pattern = new ObjectName(type + ",CacheManager=" + manager + ",Cache=" + cache.getName());
        return List.copyOf(ManagementFactory.getPlatformMBeanServer().queryNames(pattern, null));
    }
}
