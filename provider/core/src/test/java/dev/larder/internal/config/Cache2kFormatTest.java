package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import java.time.Duration;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Cache2kFormatTest extends Workspace {
    private LarderConfiguration<Object, Object> cacheOf(String body) {
        return cache(load("cache2k.xml", """
                <cache2k><properties><size>6</size><loop>${loop}</loop></properties>
                <caches><cache><name>a</name>%s</cache></caches>
                <templates><cache><name>loop</name><include>loop</include></cache></templates>
                </cache2k>""".formatted(body)), "a");
    }

    @Test
    void cacheIsItsDefaultsThenItsTemplatesThenItself() {
        write("cache2k.xml", sample("cache2k.xml"));
        ManagerSettings settings = loadDefault();

        assertThat(settings.declaredCaches()).containsExactly("bücher", "com.shop.Order");
        var books = cache(settings, "bücher");
        assertThat(books.getMaxEntries()).hasValue(20_000);
        assertThat(expiry(books)).isEqualTo(Expiry.absolute(Duration.ofMinutes(5)));
        assertThat(books.getKeyType()).isEqualTo(String.class);
        assertThat(books.isStatisticsEnabled()).isTrue();
        assertThat(books.isStoreByValue()).isFalse();
        var orders = cache(settings, "com.shop.Order");
        assertThat(orders.getMaxEntries()).hasValue(3000);
        assertThat(expiry(orders)).isEqualTo(Expiry.never());
        assertThat(orders.isStoreByValue()).isTrue();
        assertThat(warnings).isEmpty();
    }

    @Test
    void cacheFromCodeTakesTheDefaultsAndCopiesNothingAsInCache2k() {
        var other = load("a.xml", sample("cache2k.xml")).resolve("other", new MutableConfiguration<>());

        assertThat(other.getMaxEntries()).hasValue(100);
        assertThat(other.isStoreByValue()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<entryCapacity>9223372036854775807</entryCapacity>"})
    void thereIsNoHiddenBound(String body) {
        assertThat(cacheOf(body).getMaxEntries()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "2M, 2000000",
        "2KiB, 2048",
        "${size}, 6",
        "${size}k, 6000",
        "${TOP.properties.size}, 6",
        "${sys.shop.size}, 12",
        "${sys.shop.absent:-3}, 3",
        "${env.SHOP_ABSENT:-4}, 4"
    })
    void capacityMayHaveAUnitOrAVariable(String written, long expected) {
        setSystemProperty("shop.size", "12");

        assertThat(cacheOf("<entryCapacity>" + written + "</entryCapacity>").getMaxEntries())
                .hasValue(expected);
    }

    @Test
    void timeWithoutAUnitIsInMillisecondsAndZeroKeepsNothing() {
        assertThat(expiry(cacheOf("<expireAfterWrite>1500</expireAfterWrite>")))
                .isEqualTo(Expiry.absolute(Duration.ofMillis(1500)));
        assertThat(expiry(cacheOf("<expireAfterWrite>0</expireAfterWrite>"))
                        .getExpiryForCreation()
                        .isZero())
                .isTrue();
    }

    @Test
    void idleScanBecomesSlidingExpiry() {
        assertThat(expiry(cacheOf("<idleScanTime>1h</idleScanTime><entryCapacity>5</entryCapacity>")))
                .isEqualTo(Expiry.sliding(Duration.ofHours(1)));
        assertThat(warnings).singleElement().asString().contains("idleScanTime");
    }

    @Test
    void capacityThatCache2kWouldAssumeIsLoggedUnlessSomethingStatesABound() {
        cacheOf("<entryCapacity>-1</entryCapacity>");
        load("a.xml", "<cache2k/>").resolve("b", new LarderConfiguration<>().setMaxEntries(5));
        assertThat(warnings).isEmpty();

        cacheOf("");
        assertThat(warnings).singleElement().asString().contains("\"a\"", "entryCapacity", "1,802");
    }

    @Test
    void refreshAheadBecomesARefreshBeforeTheExpiry() {
        var a = cacheOf(
                "<refreshAhead>true</refreshAhead><expireAfterWrite>4m</expireAfterWrite><entryCapacity>5</entryCapacity>");

        assertThat(a.getRefreshAfter()).hasValue(Duration.ofMinutes(3));
        assertThat(expiry(a)).isEqualTo(Expiry.absolute(Duration.ofMinutes(4)));
        assertThat(a.getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
        assertThat(warnings).singleElement().asString().contains("refreshAhead becomes a refresh-after");
    }

    @Test
    void eachKeyThatIsLeftOutGetsOneWarning() {
        cacheOf(
                "<entryCapcity>5</entryCapcity><timerLag>1s</timerLag><entryCapacity>5</entryCapacity><sharpExpiry>true</sharpExpiry>");

        assertThat(warnings)
                .satisfiesExactlyInAnyOrder(
                        warning -> assertThat(warning).contains("line 2", "entryCapcity", "key is entryCapacity"),
                        warning -> assertThat(warning).contains("timerLag has no effect"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <loader><byClassName><className>x</className></byClassName></loader> | CacheLoader
            <listeners><byClassName/></listeners>                                | CacheEntryListener
            <expiryPolicy><byClassName/></expiryPolicy>                          | expiry.class
            <maximumWeight>5</maximumWeight>                                     | dev.larder.Weigher
            <sections><resilience/></sections>                                   | in the loader
            <include>absent</include>                                            | the name of a template
            <include>loop</include>                                              | includes itself
            <entryCapacity>${loop}</entryCapacity>                               | refers to itself
            <entryCapacity>${absent}</entryCapacity>                             | not defined
            """)
    void whatCannotBeHonouredIsRefusedWithTheWayOut(String body, String wayOut) {
        assertThatThrownBy(() -> cacheOf(body))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("cache2k.xml, line", wayOut);
    }
}
