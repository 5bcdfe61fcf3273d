package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.DiskSettings;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.Ticker;
import dev.larder.testing.MapSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LarderFormatTest extends Workspace {
    @Test
    void everyPlainKeyIsRead() {
        ManagerSettings settings = load("larder.conf", sample("every-key.conf"));

        assertThat(settings.memoryBudget()).hasValue(512L << 20);
        assertThat(settings.createsMissingCaches()).isTrue();
        assertThat(settings.separateManagers()).isTrue();
        assertThat(settings.declaredCaches()).containsExactly("products", "com.shop.Order", "bücher", "prices");
        var products = cache(settings, "products");
        assertThat(products.getKeyType()).isEqualTo(Long.class);
        assertThat(products.getValueType()).isEqualTo(byte[].class);
        assertThat(products.isStoreByValue()).isFalse();
        assertThat(products.isStatisticsEnabled()).isTrue();
        assertThat(products.isManagementEnabled()).isTrue();
        assertThat(expiry(products)).isEqualTo(Expiry.sliding(Duration.ofMinutes(10)));
        assertThat(products.getMaxEntries()).hasValue(10_000);
        assertThat(products.getMaxBytes()).hasValue(64L << 20);
        assertThat(products.getTicker()).isEqualTo(Ticker.coarse());
        var orders = cache(settings, "com.shop.Order");
        assertThat(orders.getMaxEntries()).hasValue(500);
        assertThat(orders.isEvictionEnabled()).isFalse();
        assertThat(orders.isStoreByValue()).isTrue();
        assertThat(expiry(orders)).isEqualTo(new EternalExpiryPolicy());
        assertThat(cache(settings, "bücher").getMaxEntries()).isEmpty();
        assertThat(cache(settings, "prices").getRedis())
                .hasValue(RedisSettings.of("redis://127.0.0.1:6379")
                        .withTimeout(Duration.ofSeconds(5))
                        .withAllowedPackages(List.of("com.shop", "com.bank"))
                        .withLocalCache(
                                new LocalCacheSettings(200, Duration.ofSeconds(60), false, Duration.ofSeconds(15))));
        assertThat(warnings).isEmpty();
    }

    @Test
    void everyKeyThatNamesAClassIsRead() {
        ManagerSettings settings = larder("""
                caches.a {
                  loader = @Source, writer = @Source, weigher = @Everything, ticker = @Everything
                  expiry.class = @OneHour
                  listeners = [@Everything, { class = @Everything, filter = @Everything, synchronous = true }]
                }
                caches.b.redis { uri = "redis://127.0.0.1", codec = @Everything }
                """.replace("@", Parts.PREFIX));

        var a = cache(settings, "a");
        assertThat(a.getCacheLoaderFactory().create().load("key")).isEqualTo("loaded");
        assertThat(a.getCacheWriterFactory().create()).isInstanceOf(MapSource.class);
        assertThat(a.isReadThrough()).isTrue();
        assertThat(a.isWriteThrough()).isTrue();
        assertThat(a.getWeigher()).containsInstanceOf(Parts.Everything.class);
        assertThat(a.getTicker()).isInstanceOf(Parts.Everything.class);
        assertThat(expiry(a)).isEqualTo(Expiry.sliding(Duration.ofHours(1)));
        assertThat(a.getCacheEntryListenerConfigurations())
                .map(listener -> listener.isSynchronous() + " " + (listener.getCacheEntryEventFilterFactory() != null))
                .containsExactlyInAnyOrder("false false", "true true");
        assertThat(cache(settings, "b").getRedis().orElseThrow().codec().create())
                .isInstanceOf(Parts.Everything.class);
    }

    @Test
    void keysForLoadingRemovalDiskAndRedisAreRead() {
        pretendDiskModule();
        ManagerSettings settings = larder("""
                caches.a {
                  eviction-policy = Adaptive, refresh-after = 1m, load-timeout = 5s, not-found-timeout = 30s
                  entry-timeout = @Everything, removal-listener = @Everything
                  disk { directory = /var/cache/shop, max-bytes = 1GiB, persistent = false, sync = always }
                }
                caches.b.redis { uri = x, key-prefix = "shop:{}", values = JSON, credentials = @Token }
                """.replace("@", Parts.PREFIX));

        var a = cache(settings, "a");
        assertThat(a.getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
        assertThat(a.getRefreshAfter()).hasValue(Duration.ofMinutes(1));
        assertThat(a.getLoadTimeout()).isEqualTo(Duration.ofSeconds(5));
        assertThat(a.getNotFoundTimeout()).hasValue(Duration.ofSeconds(30));
        assertThat(a.getEntryTimeout()).containsInstanceOf(Parts.Everything.class);
        assertThat(a.getRemovalListener()).containsInstanceOf(Parts.Everything.class);
        assertThat(a.getDisk())
                .hasValue(DiskSettings.of(Path.of("/var/cache/shop"), 1 << 30)
                        .withPersistent(false)
                        .withSync(DiskSettings.Sync.ALWAYS));
        RedisSettings redis = cache(settings, "b").getRedis().orElseThrow();
        assertThat(redis.keyPrefix()).isEqualTo("shop:{}");
        assertThat(redis.jsonValues()).isTrue();
        assertThat(redis.credentials().create().user()).isEqualTo("shop");
    }

    @Test
    void emptyBlockWithCommentsDeclaresItsCache() {
        assertThat(larder("caches.a { # all by default }\n // really\n}\ncaches.a.b {}")
                        .declaredCaches())
                .containsExactly("a", "a.b");
    }

    @Test
    void loaderCanServeLoadAllAlone() {
        var a = cache(larder("caches.a { read-through = false, loader = " + Parts.PREFIX + "Source }"), "a");

        assertThat(a.getCacheLoaderFactory()).isNotNull();
        assertThat(a.isReadThrough()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                              | { policy = absolute }           | absolute PT10M
            {}                              | { policy = SLIDING }            | sliding PT10M
            {}                              | { time = 90 Seconds }           | absolute PT1M30S
            {}                              | { time = 1.5H }                 | absolute PT1H30M
            {}                              | { time = 10M }                  | absolute PT10M
            {}                              | { time = PT2M }                 | absolute PT2M
            {}                              | { policy = never, time = 0 }    | never
            { policy = sliding, time = 1h } | {}                              | sliding PT1H
            { policy = sliding, time = 1h } | { time = 5s }                   | sliding PT5S
            { policy = sliding, time = 1h } | { policy = absolute }           | absolute PT1H
            { policy = sliding, time = 1h } | { policy = never }              | never
            {}                              | { policy = sliding, at-most = 1h } | sliding PT10M, at most PT1H
            {}                              | { at-most = 1h }                | absolute PT1H
            { policy = sliding, at-most = 1h } | { time = 5s }                | sliding PT5S, at most PT1H
            { policy = sliding, at-most = 1h } | { policy = absolute, time = 2h } | absolute PT2H
            { policy = sliding, at-most = 1h } | { policy = never }           | never
            { policy = never }              | { time = 5s }                   | absolute PT5S
            { policy = never, time = 0s }   | { policy = sliding }            | sliding PT10M
            """)
    void expiryCombinesWithTheDefault(String byDefault, String own, String expected) {
        ManagerSettings settings = larder("defaults.expiry " + byDefault + "\ncaches.a.expiry " + own);

        assertThat(expiry(cache(settings, "a"))).hasToString(expected);
    }

    @Test
    void nullTakesBackADefault() {
        ManagerSettings settings = larder("""
                defaults { expiry.time = 1m, statistics = true, redis.uri = "redis://127.0.0.1" }
                caches.a { expiry = null, statistics = null, redis = null }""");

        assertThat(cache(settings, "a")).isEqualTo(new LarderConfiguration<>(new MutableConfiguration<>()));
    }

    @ParameterizedTest
    @CsvSource({
        "64MiB, 67108864",
        "64mib, 67108864",
        "64M, 67108864",
        "64MB, 64000000",
        "64 mb, 64000000",
        "2 kilobytes, 2000",
        "2 kibibytes, 2048",
        "1.5G, 1610612736",
        "4096, 4096",
        "99999999PiB, 9223372036854775807"
    })
    void sizesHaveTheUnitsOfHocon(String size, long bytes) {
        assertThat(larder("memory-budget = " + size).memoryBudget()).hasValue(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            com.shop.Order { max-entries = 1 }                                   | com.shop.Order
            com.shop.Order {}                                                    | com.shop.Order
            shop.orders {}                                                       | shop.orders
            com.shop.Order { max-entries = 1 }, com.shop.Order.items.eviction = on | com.shop.Order com.shop.Order.items
            users.max-entries = 1, users.by-id.max-entries = 2                   | users users.by-id
            com.shop.redis.Session.max-entries = 1                               | com.shop.redis.Session
            com.shop.statistics.Daily {}                                         | com.shop.statistics.Daily
            com.shop.Expiry.expiry.time = 1m                                     | com.shop.Expiry
            com.shop.Order {}, com.shop.Order.lines {}                           | com.shop.Order com.shop.Order.lines
            users.by-id.max-entries = 2, users { }                               | users users.by-id
            a {}, a.b {}, a.b.c {}                                               | a a.b a.b.c
            com { shop { Order {} } }                                            | com.shop.Order
            com.bank.risk.max-bytes = 1M, com.bank.LocalCache.max-entries = 1    | com.bank.LocalCache com.bank.risk
            "a{}" {}                                                             | a{}
            redis.max-entries = 1                                                | redis
            "a.B$C##NaturalId" {}                                                | a.B$C##NaturalId
            """)
    void dottedNamesNeedNoQuotes(String caches, String names) {
        assertThat(larder("caches { " + caches + " }").declaredCaches()).containsExactly(names.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memory-budgte = 1G                           | larder.memory-budgte                     | memory-budget
            default.max-entries = 1                      | larder.default                           | defaults
            defaults.maxEntries = 1                      | larder.defaults.maxEntries               | max-entries
            caches.a.max-entires = 1                     | larder.caches.a.max-entires              | max-entries
            caches.com.shop.Order.statistic = true       | larder.caches.com.shop.Order.statistic   | statistics
            caches.a.expirey.policy = never              | larder.caches.a.expirey                  | expiry
            caches.a.expiry.tim = 1m                     | larder.caches.a.expiry.tim               | time
            caches.a.local-cach.max-entries = 1          | larder.caches.a.local-cach               | local-cache
            caches.a.localCache {}                       | larder.caches.a.localCache               | local-cache
            caches.a.dsk.directory = x                   | larder.caches.a.dsk                      | disk
            caches.a.redis.url = x                       | larder.caches.a.redis.url                | uri
            caches.a.listeners = [{ clas = x }]          | larder.caches.a.listeners.0.clas         | class
            """)
    void unknownKeyIsNamedWithItsFileLineAndNearestKey(String line, String key, String nearest) {
        assertThatThrownBy(() -> larder("\n" + line))
                .isInstanceOf(CacheException.class)
                .hasMessageEndingWith(
                        "test.conf, line 3: " + key + " is not a known key. The nearest valid key is " + nearest + ".");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max-entries = 0                         | max-entries is "0", but must be a whole number
            max-entries = -5                        | max-entries is "-5"
            max-entries = 10.000                    | max-entries is "10.000"
            max-entries = [1]                       | max-entries needs a single value
            max-bytes = 64 furlongs                 | max-bytes is "64 furlongs", but must be a size
            statistics = maybe                      | statistics is "maybe", but must be true or false
            expiry = 10m                            | expiry must be a block of settings, as in expiry.time = 10m
            ttl = 10m                               | says this as expiry.time = 10m
            expire-after-write = 10m                | says this as expiry.time = 10m
            expiry.ttl = 10m                        | says this as expiry.time = 10m
            expireAfterAccess = 10m                 | says this as expiry { policy = sliding
            maximum-size = 5                        | says this as max-entries
            colour = red                            | is not a known key. The keys here are key-type,
            eviction-policy = lfu                   | lru or adaptive
            refresh-after = 0s                      | above zero
            disk.max-bytes = 1G                     | disk needs a directory and a bound
            disk { directory = d, sync = never }    | every-second or always
            disk { directory = d, max-bytes = 1G }, store-by-value = false | cannot be off for a cache on disk
            redis.uri = x, disk { directory = d, max-bytes = 1G } | disk cannot be set for a cache on Redis
            redis.uri = x, eviction-policy = lru    | maxmemory-policy
            redis { uri = x, values = xml }         | java or json
            redis { uri = x, values = json, codec = y } | cannot be combined with values = json
            expiry.time = 600                       | time is "600", but must be a time with its unit
            expiry.time = 0s                        | time is "0s", but must be above zero
            expiry.time = -1s                       | time is "-1s"
            expiry.policy = slidng                  | never, absolute or sliding
            expiry { policy = never, time = 1m }    | 0 or absent with the policy never
            expiry { class = x, time = 1m }         | class replaces policy and time
            key-type = com.shop.Absent              | key-type is "com.shop.Absent"
            loader = java.lang.String               | implements javax.cache.integration.CacheLoader
            weigher = dev.larder.Weigher            | a public constructor
            ticker = fast                           | system, coarse or
            read-through = true                     | read-through needs a loader
            write-through = true                    | write-through needs a writer
            local-cache {}                          | local-cache applies only to a cache on Redis
            redis.timeout = 1s                      | timeout applies only to a cache on Redis
            redis.uri = x, max-entries = 5          | max-entries cannot bound a cache on Redis
            redis.uri = x, store-by-value = false   | store-by-value cannot be off
            max-entries = ${no.such.thing}          | uses ${no.such.thing}, which is not defined
            """)
    void badValueIsNamedWithItsFileLineAndKey(String setting, String complaint) {
        assertThatThrownBy(() -> larder("caches.a { " + setting + " }"))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("test.conf, line 2: larder.caches.a.", complaint);
    }

    @ParameterizedTest
    @ValueSource(strings = {"products.max-entries = 1", "larder {}, defaults.max-entries = 1", "lardr {}"})
    void settingsOutsideTheLarderBlockAreAnError(String text) {
        assertThatThrownBy(() -> load("test.conf", text)).hasMessageContainingAll("test.conf, line 1", "larder");
    }

    @Test
    void cacheDeclaredWithAndWithoutQuotesIsAnError() {
        assertThatThrownBy(() -> larder("caches { a.B {}, \"a.B\" {} }")).hasMessageContaining("a second time");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis = \"redis://user:hunter2@host\"",
                "redis.uri = redis://user:hunter2@host",
                "redis.uri = \"redis://user:hunter2@host",
                "redis.uri = user:hunter2@host",
                "redis.uri = \"redis://user:hunter2\\q@host\"",
                "redis.uri = [\"redis://user:hunter2@host\"]",
                "redis.url = \"redis://user:hunter2@host\"",
                "redis.timeout = \"redis://user:hunter2@host\"",
                "redis.codec = \"redis://user:hunter2@host\"",
                "redis { \"redis://user:hunter2@host\" }",
                "redis { \"redis://user:hunter2@host\" = on }",
                "redis.uri = \"redis://user:hunter2@\"${absent}",
                "redis.uri = \"redis://user:hunter2@host\" {}",
                "redis.uri = \"redis://user:hunter2@host\", max-bytes = 1G"
            })
    void errorsNeverShowAPassword(String setting) {
        assertThatThrownBy(() -> larder("caches.a {\n" + setting + "\n}"))
                .isInstanceOf(CacheException.class)
                .hasMessageContaining("test.conf, line")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }
}
