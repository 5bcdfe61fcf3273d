package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.DiskSettings;
import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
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

class EhcacheFormatTest extends Workspace {
    private ManagerSettings ehcache(String body) {
        return load("ehcache.xml", "<config xmlns:x='urn:x'>\n" + body + "\n</config>");
    }

    private LarderConfiguration<Object, Object> cacheOf(String body) {
        return cache(ehcache("<cache alias='a'>" + body + "</cache>"), "a");
    }

    @Test
    void cacheReplacesItsTemplateElementByElement() {
        ManagerSettings settings = load("ehcache.xml", sample("ehcache.xml"));

        assertThat(settings.declaredCaches()).containsExactly("bücher", "com.shop.Country", "plain");
        var books = cache(settings, "bücher");
        assertThat(books.getKeyType()).isEqualTo(String.class);
        assertThat(books.getValueType()).isEqualTo(List.class);
        assertThat(expiry(books)).isEqualTo(Expiry.sliding(Duration.ofSeconds(90)));
        assertThat(books.getMaxBytes()).hasValue(8 << 20);
        assertThat(books.getMaxEntries()).isEmpty();
        assertThat(books.isStatisticsEnabled()).isTrue();
        assertThat(books.isManagementEnabled()).isTrue();
        assertThat(books.isStoreByValue()).isFalse();
        assertThat(settings.isCappedByBudget("bücher")).isFalse();
        var countries = cache(settings, "com.shop.Country");
        assertThat(expiry(countries)).isEqualTo(Expiry.never());
        assertThat(countries.getMaxEntries()).hasValue(20);
        assertThat(countries.isStatisticsEnabled()).isFalse();
        assertThat(warnings).isEmpty();
    }

    @Test
    void defaultTemplateReachesOnlyCachesFromCode() {
        ManagerSettings settings = load("ehcache.xml", sample("ehcache.xml"));
        var other = settings.resolve("other", new MutableConfiguration<>());

        assertThat(other.getMaxEntries()).hasValue(20);
        assertThat(expiry(other)).isEqualTo(Expiry.absolute(Duration.ofMinutes(2)));
        assertThat(other.isStoreByValue()).isTrue();
        assertThat(settings.resolve("baskets", new MutableConfiguration<>()).getMaxEntries())
                .hasValue(5000);
        assertThat(expiry(cache(settings, "plain"))).isEqualTo(new EternalExpiryPolicy());
    }

    @Test
    void templatesExpiryBeatsTheCodesAsInEhcache() {
        var resolved = load("ehcache.xml", sample("ehcache.xml"))
                .resolve("other", new LarderConfiguration<>().setExpiry(Expiry.never()));

        assertThat(expiry(resolved)).isEqualTo(Expiry.absolute(Duration.ofMinutes(2)));
    }

    @Test
    void timestampsRegionEscapesItsTemplate() {
        String name = "default-update-timestamps-region";
        String text = sample("ehcache.xml")
                .replace("</config>", "<cache alias='" + name + "' uses-template='small'/></config>");
        var region = cache(load("ehcache.xml", text), name);

        assertThat(region.getMaxEntries()).isEmpty();
        assertThat(expiry(region)).isEqualTo(new EternalExpiryPolicy());
    }

    @Test
    void prefixesAndSystemPropertiesAreUnderstood() {
        setSystemProperty("shop.size", "12");
        ManagerSettings settings = load("a.xml", """
                <eh:config xmlns:eh="http://www.ehcache.org/v3">
                  <eh:cache alias="a"><eh:heap> ${shop.size} </eh:heap></eh:cache>
                </eh:config>""");

        assertThat(cache(settings, "a").getMaxEntries()).hasValue(12);
    }

    @ParameterizedTest
    @CsvSource({
        "[B, [B",
        "byte[], [B",
        "[Ljava.lang.String;, [Ljava.lang.String;",
        "java.lang.String[][], [[Ljava.lang.String;",
        "long, java.lang.Long",
        "java.util.Map.Entry, java.util.Map$Entry",
        "'', java.lang.Object"
    })
    void typesMayBeWrittenInEitherNotation(String written, String expected) {
        assertThat(cacheOf("<value-type>" + written + "</value-type>")
                        .getValueType()
                        .getName())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<heap>1</heap><offheap unit='GB'>2</offheap>",
                "<heap unit='kB'>1</heap><offheap unit='MB'>5</offheap><disk unit='GB' persistent='false'>2</disk>"
            })
    void lowestTierBecomesTheOnlyBound(String tiers) {
        ManagerSettings settings = ehcache("<cache alias='a'><resources>" + tiers + "</resources></cache>");

        assertThat(cache(settings, "a").getMaxEntries()).isEmpty();
        assertThat(cache(settings, "a").getMaxBytes()).hasValue(2L << 30);
        assertThat(cache(settings, "a").isStoreByValue()).isTrue();
        assertThat(settings.isCappedByBudget("a")).isTrue();
        assertThat(warnings).singleElement().asString().contains("line 2", "cache[a]", "memory budget");
    }

    @Test
    void diskWithoutTheModuleNamesTheDependency() {
        cacheOf("<resources><disk unit='MB'>5</disk></resources>");

        assertThat(warnings).singleElement().asString().contains("dev.larder:larder-disk");
    }

    @Test
    void diskBecomesTheDiskTierAndHeapThePartKeptInMemory() {
        pretendDiskModule();
        setSystemProperty("shop.home", "/srv/shop");
        ManagerSettings settings = ehcache("""
                <persistence directory='${shop.home}/cache'/>
                <cache alias='a'><resources><heap>10</heap><disk unit='GB' persistent='true'>1</disk></resources></cache>
                <cache-template name='t'><resources><heap unit='MB'>1</heap><disk unit='MB'>9</disk></resources></cache-template>
                <cache alias='b' uses-template='t'/>
                <cache alias='c'><heap>5</heap></cache>""");
        Path directory = Path.of("/srv/shop/cache");

        assertThat(cache(settings, "a").getDisk()).hasValue(DiskSettings.of(directory, 1 << 30));
        assertThat(cache(settings, "a").getMaxEntries()).hasValue(10);
        assertThat(cache(settings, "a").getMaxBytes()).isEmpty();
        assertThat(cache(settings, "a").isStoreByValue()).isTrue();
        assertThat(settings.isCappedByBudget("a")).isFalse();
        assertThat(cache(settings, "b").getDisk())
                .hasValue(DiskSettings.of(directory, 9 << 20).withPersistent(false));
        assertThat(cache(settings, "b").getMaxBytes()).hasValue(1 << 20);
        assertThat(cache(settings, "c").getDisk()).isEmpty();
        assertThat(warnings).isEmpty();
        assertThatThrownBy(() -> cacheOf("<resources><disk unit='MB'>5</disk></resources>"))
                .hasMessageContaining("<persistence directory");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<default-serializers><serializer type='@'>x.Kryo</serializer></default-serializers><cache alias='a'><value-type>@</value-type>#</cache>",
                "<cache alias='a'><key-type serializer='x.Kryo'>@</key-type>#</cache>",
                "<cache alias='a'><value-type serializer='x.Kryo'>@</value-type>#</cache>",
                "<cache-template name='t'><value-type serializer='x.Kryo'>@</value-type></cache-template><cache alias='a' uses-template='t'><value-type>@</value-type>#</cache>"
            })
    void serializerIsReplacedOnlyForASerializableType(String body) {
        String offheap = body.replace("#", "<resources><offheap unit='MB'>5</offheap></resources>");
        String unserializable = offheap.replace("@", Parts.NotSerializable.class.getName());

        assertThat(cache(ehcache(offheap.replace("@", "java.util.Date")), "a").isStoreByValue())
                .isTrue();
        assertThat(warnings)
                .anyMatch(warning -> warning.contains("needs Serializable"))
                .noneMatch(warning -> warning.contains("remove it"));
        assertThatThrownBy(() -> cache(ehcache(unserializable), "a"))
                .hasMessageContainingAll("ehcache.xml, line 2", "NotSerializable", "store-by-value = false");

        properties.setProperty("larder.caches.a.store-by-value", "false");
        assertThat(cache(ehcache(unserializable), "a").isStoreByValue()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<cache-template name='t'><value-type copier='org.ehcache.impl.copy.SerializingCopier'>Object</value-type></cache-template>",
                "<cache-template name='t'><resources><offheap unit='MB'>5</offheap></resources></cache-template>",
                "<cache-template name='t'/><default-copiers><copier type='java.lang.Object'>x.Copier</copier></default-copiers>"
            })
    void fileThatCopiesBeatsCodeThatStoresByReferenceAsInEhcache(String template) {
        ManagerSettings settings = ehcache("<service><x:defaults default-template='t'/></service>" + template);

        assertThat(settings.resolve("a", new MutableConfiguration<>().setStoreByValue(false))
                        .isStoreByValue())
                .isTrue();
    }

    @Test
    void errorInATemplateForCodeWaitsForACacheThatUsesIt() {
        ManagerSettings settings = ehcache("""
                <service><x:defaults><x:cache name='a' template='t'/></x:defaults></service>
                <cache-template name='t'><value-type>com.shop.Absent</value-type><heap>5</heap></cache-template>""");

        assertThat(warnings).singleElement().asString().contains("com.shop.Absent");
        assertThat(settings.resolve("b", new MutableConfiguration<>()).getMaxEntries())
                .isEmpty();
        assertThatThrownBy(() -> settings.resolve("a", new MutableConfiguration<>()))
                .hasMessageContainingAll("\"a\"", "line 3", "com.shop.Absent");
    }

    @Test
    void sharedTierBoundsEachOfItsCaches() {
        ManagerSettings settings = ehcache("""
                <shared-resources><heap>40</heap></shared-resources>
                <cache alias='a'><resources><sharedHeap/></resources></cache>""");

        assertThat(cache(settings, "a").getMaxEntries()).hasValue(40);
        assertThat(warnings).singleElement().asString().contains("sharedHeap");
    }

    @Test
    void copiersChooseBetweenValueAndReference() {
        ManagerSettings settings = ehcache("""
                <default-copiers>
                  <copier type='java.lang.Object'>org.ehcache.impl.copy.IdentityCopier</copier>
                  <copier type='java.util.Date'>org.ehcache.impl.copy.SerializingCopier</copier>
                </default-copiers>
                <cache alias='dates'><value-type>java.util.Date</value-type></cache>
                <cache alias='own'><value-type copier='org.ehcache.impl.copy.SerializingCopier'>int[]</value-type></cache>
                """);
        var typed = new MutableConfiguration<String, int[]>().setTypes(String.class, int[].class);

        assertThat(cache(settings, "dates").isStoreByValue()).isTrue();
        assertThat(cache(settings, "own").isStoreByValue()).isTrue();
        assertThat(settings.resolve("b", new MutableConfiguration<>()).isStoreByValue())
                .isFalse();
        assertThat(settings.resolve("b", typed).isStoreByValue()).isTrue();
        assertThat(warnings).isEmpty();
    }

    @Test
    void eachKeyThatIsLeftOutGetsOneWarning() {
        ehcache("""
                <thread-pools/>
                <cache-template name='t'><heep>5</heep></cache-template>
                <cache-template name='unused'><loader-writer><class>x</class></loader-writer></cache-template>
                <cache alias='a' uses-template='t' colour='red'/>
                <cache alias='b' uses-template='t'><eviction-advisor>x</eviction-advisor></cache>""");

        assertThat(warnings)
                .satisfiesExactlyInAnyOrder(
                        warning -> assertThat(warning).contains("line 2: config.thread-pools has no effect"),
                        warning -> assertThat(warning).contains("line 3: config.cache-template[t].heep", "key is heap"),
                        warning -> assertThat(warning).contains("line 5: config.cache[a].@colour"),
                        warning -> assertThat(warning).contains("line 6: config.cache[b].eviction-advisor"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <resources><disk unit="MB" persistent="true">5</disk></resources> | dev.larder:larder-disk
            <resources><x:clustered-dedicated/></resources>                   | larder-redis
            <listeners><listener><class>x</class></listener></listeners>      | CacheEntryListener
            <listeners><listener><events-to-fire-on>EVICTED</events-to-fire-on></listener></listeners> | RemovalListener
            <loader-writer><class>x</class></loader-writer>                   | CacheLoader
            <expiry><class>x</class></expiry>                                 | expiry.class
            <x:xa-store/>                                                     | transactions
            <expiry><ttl>1</ttl><tti>1</tti></expiry>                         | exactly one of
            <expiry><ttl unit="weeks">1</ttl></expiry>                        | hours or days
            <heap>0</heap>                                                    | at least 1
            <heap unit="stones">1</heap>                                      | entries for the heap
            <heap>${shop.absent}</heap>                                       | shop.absent, which is not set
            """)
    void whatCannotBeHonouredIsRefusedWithTheWayOut(String body, String wayOut) {
        assertThatThrownBy(() -> cacheOf(body))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("ehcache.xml, line 2: config.cache[a]", wayOut);
    }

    @Test
    void clusterServiceAndMissingTemplateAreRefused() {
        assertThatThrownBy(() -> ehcache("<service><x:cluster/></service>")).hasMessageContaining("Terracotta");
        assertThatThrownBy(() -> ehcache("<cache alias='a' uses-template='t'/>"))
                .hasMessageContaining("cache-template");
    }
}
