package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaffeineFormatTest extends Workspace {
    private ManagerSettings caffeine(String body) {
        return load("caffeine.conf", "caffeine.jcache {\n" + body + "\n}");
    }

    private ExpiryPolicy expiryOf(String policy) {
        return expiry(cache(caffeine("a.policy { " + policy + " }"), "a"));
    }

    @Test
    void cacheFallsBackOnTheDefaultKeyByKey() {
        write("application.conf", sample("caffeine.conf"));
        ManagerSettings settings = loadDefault();

        assertThat(settings.declaredCaches())
                .containsExactly("bücher", "com.shop.Order", "com.shop.Customer", "com.shop.Customer.orders");
        var books = cache(settings, "bücher");
        assertThat(books.getKeyType()).isEqualTo(String.class);
        assertThat(books.isStoreByValue()).isTrue();
        assertThat(books.isStatisticsEnabled()).isTrue();
        assertThat(books.getMaxEntries()).hasValue(50);
        assertThat(expiry(books)).isEqualTo(Expiry.absolute(Duration.ofMinutes(5)));
        var orders = cache(settings, "com.shop.Order");
        assertThat(orders.isStoreByValue()).isFalse();
        assertThat(orders.getMaxEntries()).hasValue(1000);
        assertThat(expiry(orders)).isEqualTo(Expiry.sliding(Duration.ofSeconds(30)));
        assertThat(cache(settings, "com.shop.Customer").isManagementEnabled()).isTrue();
        assertThat(cache(settings, "com.shop.Customer.orders").getMaxEntries()).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void cacheFromCodeTakesTheDefaultBoundAndEagerExpiryButKeepsItsTypesAndCopying() {
        var other = caffeine("""
                default { key-type = Long, policy { maximum.size = 9, eager-expiration.after-write = 1m } }""").resolve("other", new MutableConfiguration<>());

        assertThat(other.getMaxEntries()).hasValue(9);
        assertThat(expiry(other)).isEqualTo(Expiry.absolute(Duration.ofMinutes(1)));
        assertThat(other.getKeyType()).isEqualTo(Object.class);
        assertThat(other.isStoreByValue()).isTrue();
    }

    @Test
    void defaultExpiryThatTheCodesPolicyDisplacesIsReported() {
        var other = caffeine("default.policy.eager-expiration.after-write = 1m")
                .resolve("other", new LarderConfiguration<>().setExpiry(Expiry.absolute(Duration.ofMinutes(10))));

        assertThat(expiry(other)).isEqualTo(Expiry.absolute(Duration.ofMinutes(10)));
        assertThat(warnings).singleElement().asString().contains("after-write", "\"other\"");
    }

    @Test
    void defaultMayBeSubstitutedWithoutBeingWritten() {
        assertThat(cache(caffeine("a = ${caffeine.jcache.default} { policy.maximum.size = 4 }"), "a")
                        .getMaxEntries())
                .hasValue(4);
    }

    @Test
    void systemPropertiesOverrideTheFileAsInCaffeine() {
        setSystemProperty("caffeine.jcache.a.policy.maximum.size", "8");

        assertThat(cache(caffeine("a.policy.maximum.size = 4"), "a").getMaxEntries())
                .hasValue(8);
    }

    @Test
    void timestampsRegionEscapesTheDefault() {
        String name = "default-update-timestamps-region";
        var region = cache(load("a.conf", sample("caffeine.conf") + "caffeine.jcache." + name + " {}"), name);

        assertThat(region.getMaxEntries()).isEmpty();
        assertThat(expiry(region)).isEqualTo(new EternalExpiryPolicy());
        assertThat(warnings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lazy-expiration { creation = 1m, update = 1m, access = null }  | absolute PT1M   | 0
            lazy-expiration { creation = 1m, update = 1m, access = 1m }    | sliding PT1M    | 0
            eager-expiration { after-write = 1m, after-access = 1h }       | absolute PT1M   | 0
            eager-expiration { after-write = 1h, after-access = 1m }       | sliding PT1M, at most PT1H | 0
            lazy-expiration { creation = 1h, update = 1h, access = null }, eager-expiration.after-access = 1m | sliding PT1M, at most PT1H | 0
            lazy-expiration { creation = 1m, update = 1m, access = 1m }, eager-expiration.after-write = 1h | sliding PT1M, at most PT1H | 0
            lazy-expiration { creation = 1h, update = 2h, access = null }, eager-expiration.after-access = 1m | absolute PT1M | 1
            eager-expiration.after-write = 600                             | absolute PT0.6S | 1
            """)
    void expiryBecomesOneOfLardersPolicies(String policy, String expected, int warningCount) {
        assertThat(expiryOf(policy)).hasToString(expected);
        assertThat(warnings).hasSize(warningCount);
    }

    @Test
    void lazyCreationAloneIsUndoneByAReadAsInCaffeine() {
        ExpiryPolicy policy = expiryOf("lazy-expiration.creation = 2s");

        assertThat(policy.getExpiryForCreation()).isEqualTo(new javax.cache.expiry.Duration(TimeUnit.SECONDS, 2));
        assertThat(policy.getExpiryForAccess().isEternal()).isTrue();
        assertThat(policy.getExpiryForUpdate().isEternal()).isTrue();
        assertThat(warnings).singleElement().asString().contains("access = null");
    }

    @Test
    void sizeOfZeroKeepsNothing() {
        assertThat(expiryOf("maximum.size = 0").getExpiryForCreation().isZero()).isTrue();
    }

    @Test
    void standardListenersLoadersAndWritersCarryOver() {
        var a = cache(caffeine("""
                a {
                  listeners = [caffeine.jcache.listeners.audit]
                  read-through { enabled = true, loader = @Source }
                  write-through.writer = @Source
                  policy.refresh.after-write = 1m
                }
                listeners.audit { class = @Everything, filter = null, synchronous = true, old-value-required = true }
                listeners.unused { class = com.shop.Absent }
                """.replace("@", Parts.PREFIX)), "a");

        assertThat(a.getCacheEntryListenerConfigurations())
                .singleElement()
                .matches(listener -> listener.isSynchronous() && listener.isOldValueRequired());
        assertThat(a.isReadThrough()).isTrue();
        assertThat(a.getCacheWriterFactory()).isNotNull();
        assertThat(a.isWriteThrough()).isFalse();
        assertThat(a.getRefreshAfter()).hasValue(Duration.ofMinutes(1));
        assertThat(expiry(a)).isEqualTo(new EternalExpiryPolicy());
        assertThat(warnings).isEmpty();
    }

    @Test
    void refreshThatNeverComesDueIsOnlyAWarning() {
        var a = cache(caffeine("""
                a.read-through { enabled = true, loader = @Source }
                a.policy { refresh.after-write = 1h, eager-expiration.after-write = 1m }
                """.replace("@", Parts.PREFIX)), "a");

        assertThat(a.getRefreshAfter()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("refresh.after-write is ignored", "PT1M");
    }

    @Test
    void cachesAreAdaptiveAndThoseFromCodeTakeTheDefaultRefresh() {
        ManagerSettings settings = caffeine("default.policy { maximum.size = 5, refresh.after-write = 1m }, a {}");
        var other = settings.resolve("other", new MutableConfiguration<>());

        assertThat(cache(settings, "a").getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
        assertThat(other.getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
        assertThat(other.getRefreshAfter()).hasValue(Duration.ofMinutes(1));
    }

    @Test
    void emptyCacheBesideALongerNameExists() {
        assertThat(caffeine("com.shop.Order {}\ncom.shop.Order.lines {}\nb = ${caffeine.jcache.default}\nb.c {}")
                        .declaredCaches())
                .containsExactlyInAnyOrder("com.shop.Order", "com.shop.Order.lines", "b", "b.c");
    }

    @Test
    void missingClassInTheDefaultStopsOnlyCachesThatTakeIt() {
        String missing = "default.value-type = com.shop.Absent\n";

        assertThat(caffeine(missing + "a.value-type = String").declaredCaches()).containsExactly("a");
        assertThatThrownBy(() -> caffeine(missing + "a {}")).hasMessageContaining("com.shop.Absent");
    }

    @Test
    void eachUnknownKeyGetsOneWarning() {
        ManagerSettings settings = caffeine("""
                default.maximumSize = 5
                a.maximum.size = 5
                b.policy.eager-expiration.after-wirte = 1m
                c = 5""");

        assertThat(settings.declaredCaches()).containsExactly("a", "b");
        assertThat(warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("line 2: caffeine.jcache.default.maximumSize"),
                        warning -> assertThat(warning).contains("line 3: caffeine.jcache.a.maximum"),
                        warning -> assertThat(warning).contains("after-wirte", "nearest valid key is after-write"),
                        warning -> assertThat(warning).contains("line 5: caffeine.jcache.c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            policy.maximum { weight = 5, weigher = x } | dev.larder.Weigher
            policy.eager-expiration.variable = x       | expiry.class
            listeners = [no.such.path]                 | the path of a listener
            read-through.enabled = true                | needs a loader
            """)
    void whatCannotBeHonouredIsRefusedWithTheWayOut(String setting, String wayOut) {
        assertThatThrownBy(() -> caffeine("a { " + setting + " }"))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("caffeine.conf, line 2: caffeine.jcache.a.", wayOut);
    }
}
