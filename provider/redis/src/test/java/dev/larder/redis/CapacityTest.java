package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.CacheFullException;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.redis.testing.Eventually;
import dev.larder.testing.MapSource;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

class CapacityTest extends OnOwnServer {
    private static final byte[] VALUE = new byte[50_000];

    private void limitMemory(String policy) {
        redis.call("CONFIG", "SET", "maxmemory", "5mb", "maxmemory-policy", policy);
    }

    private static void writeTenMegabytes(Cache<Object, byte[]> cache) {
        IntStream.range(0, 200).forEach(key -> cache.put(key, VALUE));
    }

    /** Stays full whatever the clients' buffers do. */
    private void fillUp() {
        redis.call("CONFIG", "SET", "maxmemory", "1", "maxmemory-policy", "noeviction");
    }

    @Test
    void serverEvictsEternalEntriesButNoLockedOne() {
        limitMemory("volatile-lru");
        LarderCache<Object, byte[]> cache = node();
        cache.put("locked", VALUE);
        EntryLock<byte[]> lock = cache.getAndLock("locked", HOUR);
        writeTenMegabytes(cache);

        assertThat(cache.metrics().entries()).isBetween(10L, 100L);
        assertThat(cache.get("locked")).isEqualTo(VALUE);
        lock.unlock();
    }

    @Test
    void cacheWithEvictionOffFillsUpAndLosesNothing() {
        limitMemory("volatile-lru");
        LarderCache<Object, byte[]> cache = nodes.open(
                this.<Object, byte[]>configuration().setEvictionEnabled(false).setExpiry(Expiry.absolute(HOUR)));

        assertThatThrownBy(() -> writeTenMegabytes(cache))
                .isInstanceOf(CacheFullException.class)
                .hasMessageContaining("maxmemory");
        assertThat(redis.info("evicted_keys")).isEqualTo("0");
        cache.clear();
        cache.put("again", VALUE);
    }

    @Test
    void entriesThatCannotBeEvictedStillExpire() {
        LarderCache<String, Integer> cache =
                nodes.open(this.<String, Integer>configuration().setEvictionEnabled(false));
        cache.put("a", 1, Duration.ofMillis(50));
        cache.lock("absent", Duration.ofMillis(50), Duration.ZERO);
        Eventually.passes(() -> assertThat(redis.keys("*")).containsExactly(named("state")));
    }

    @Test
    void fullServerRefusesWritesBeforeTheWriterAndGoesOnServing() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.put("a", 1);
        source.data().put("loaded", 2);
        fillUp();

        assertThatThrownBy(() -> cache.put("b", 1)).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> cache.putAll(Map.of("b", 1, "c", 1))).isInstanceOf(CacheFullException.class);
        assertThatThrownBy(() -> node().putAll(Map.of("b", 1, "c", 1))).isInstanceOf(CacheFullException.class);
        assertThat(source.writes()).isEqualTo(1);
        assertThat(cache.get("loaded")).isEqualTo(2);
        assertThat(cache.containsKey("loaded")).isFalse();
        assertThat(cache.getAndRemove("a")).isEqualTo(1);
    }

    @Test
    void writeThatPassedItsWriterIsStoredThoughTheServerFilledUp() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        cache.put("a", 1);
        source.onChange(changed -> fillUp());
        cache.put("a", 2);
        assertThat(cache.get("a")).isEqualTo(2);
    }

    @Test
    void bulkLoadIsReturnedThoughTheServerFilledUpDuringIt() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        source.data().putAll(Map.of("a", 1, "b", 2));
        source.onLoad(loaded -> fillUp());

        assertThat(cache.getAll(Set.of("a", "b"))).isEqualTo(source.data());
        assertThat(cache.iterator()).isExhausted();
    }

    @Test
    void evictedEntriesLeaveTheIndex() {
        limitMemory("volatile-lru");
        LarderCache<Object, byte[]> cache =
                nodes.open(this.<Object, byte[]>configuration().setExpiry(Expiry.sliding(HOUR)));
        cache.put(0, VALUE);
        cache.get(0);
        assertThat(redis.call("ZCARD", named("deadlines"))).isEqualTo(1L);

        for (int key = 1; key < 400; key++) {
            cache.put(key, VALUE);
            cache.get(key);
        }

        // There is no least size, because the server may evict the index too.
        Eventually.passes(
                () -> assertThat((Long) redis.call("ZCARD", named("deadlines"))).isLessThanOrEqualTo(130L));
    }

    @Test
    void settingsThatTheServerCannotHonourAreRefused() {
        limitMemory("allkeys-lru");
        Map<String, LarderConfiguration<Object, Object>> refused = Map.of(
                "max-entries", configuration().setMaxEntries(10),
                "max-bytes", configuration().setMaxBytes(10),
                "weigher", configuration().setWeigher((key, value) -> 1),
                "ticker", configuration().setTicker(() -> 0),
                "reference", configuration().setStoreByValue(false),
                "maxmemory-policy", configuration().setEvictionEnabled(false));

        refused.forEach((setting, configuration) -> assertThatThrownBy(() -> nodes.open(configuration))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContainingAll(nodes.cacheName(), setting));
    }
}
