package dev.larder.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.Expiry;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFinderTest extends Workspace {
    private static final String ONE_CACHE = "larder.caches.found {}";

    @Test
    void defaultUriSuitsMicrometer() {
        assertThat(ManagerSettings.DEFAULT_URI.toString()).doesNotContain(",", "=", "*", "?", "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"larder:default", "orders", "com.shop.Application", "shop/orders", "urn:shop:1", ""})
    void mereNameReadsTheFileOnTheClassPathIfThereIsOne(String name) {
        assertThat(load(URI.create(name)).declaredCaches()).isEmpty();

        write("larder.conf", ONE_CACHE);
        assertThat(load(URI.create(name)).declaredCaches()).containsExactly("found");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "classpath:in/my%20caches.conf",
                "classpath:/in/my%20caches.conf",
                "classpath://in/my%20caches.conf",
                "in/my%20caches.conf",
                "/in/my%20caches.conf"
            })
    void uriMayNameAResourceWhichReplacesTheUsualFile(String uri) {
        write("in/my caches.conf", ONE_CACHE);
        write("larder.conf", "larder.caches.usual {}");

        assertThat(load(URI.create(uri)).declaredCaches()).containsExactly("found");
    }

    @Test
    void uriMayBeAPlainPath() {
        assertThat(load(URI.create(write("a.conf", ONE_CACHE).getRawPath())).declaredCaches())
                .containsExactly("found");
    }

    @Test
    void fileInAJarFindsItsIncludesThere() throws IOException {
        Path jar = folder.resolve("shop.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("in/main.conf"));
            out.write("include \"more\"".getBytes(UTF_8));
            out.putNextEntry(new JarEntry("in/more.conf"));
            out.write(ONE_CACHE.getBytes(UTF_8));
        }

        assertThat(load(URI.create("jar:" + jar.toUri() + "!/in/main.conf")).declaredCaches())
                .containsExactly("found");
        assertThatThrownBy(() -> load(URI.create("jar:" + jar.toUri() + "!/absent.conf")))
                .hasMessageContaining("does not exist");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classpath:absent", "absent.conf", "absent.XML", "clathpath:absent.xml", "@absent"})
    void uriOfAMissingFileIsAnError(String uri) {
        assertThatThrownBy(() -> load(URI.create(uri.replace("@", folder.toUri().toString()))))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("absent", "does not exist");
    }

    @Test
    void uriOfAFolderIsAnError() {
        assertThatThrownBy(() -> load(folder.toUri())).hasMessageContaining("is a folder");
    }

    @Test
    void formatIsToldByTheExtension() {
        assertThat(load("a.XML", sample("ehcache.xml")).declaredCaches()).contains("plain");
        assertThat(load("caches", ONE_CACHE).declaredCaches()).containsExactly("found");
        assertThatThrownBy(() -> load("caches", sample("ehcache.xml"))).hasMessageContaining("must end in .xml");
        assertThat(load("a.json", "{\"larder\": {\"caches\": {\"a\": {}}}}").declaredCaches())
                .containsExactly("a");
        assertThat(load("a.properties", "larder.caches.a.expiry.time=5m").declaredCaches())
                .containsExactly("a");
    }

    @Test
    void emptyFileGetsAWarning() {
        assertThat(load("empty.conf", "").declaredCaches()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("empty.conf holds no settings");
    }

    @Test
    void ehcache2FileIsRefused() {
        assertThatThrownBy(() -> load("a.xml", "<ehcache/>")).hasMessageContainingAll("Ehcache 2", "larder.conf");
    }

    @Test
    void ownFileLiesOverThePeersOnTheClassPath() {
        write("application.conf", "caffeine.jcache.a.policy { maximum.size = 1, eager-expiration.after-write = 1s }");
        write("cache2k.xml", sample("cache2k.xml"));
        write("larder.conf", "larder.caches.a.max-entries = 2");
        ManagerSettings settings = loadDefault();

        assertThat(settings.declaredCaches()).containsExactlyInAnyOrder("a", "bücher", "com.shop.Order");
        assertThat(cache(settings, "a").getMaxEntries()).hasValue(2);
        assertThat(expiry(cache(settings, "a"))).isEqualTo(Expiry.absolute(Duration.ofSeconds(1)));
    }

    @Test
    void filesOfOneNameAreMergedAndTheFirstWins() throws IOException {
        write("test/larder.conf", "larder.defaults.max-entries = 1");
        write("main/larder.conf", "larder.defaults { max-entries = 2, statistics = true }");
        URL[] path = {
            folder.resolve("test").toUri().toURL(),
            folder.resolve("main").toUri().toURL()
        };
        try (URLClassLoader both = new URLClassLoader(path)) {
            var a = cache(ManagerSettings.load(ManagerSettings.DEFAULT_URI, both, properties), "a");

            assertThat(a.getMaxEntries()).hasValue(1);
            assertThat(a.isStatisticsEnabled()).isTrue();
        }
    }

    @Test
    void namedManagerHasItsOwnCache2kFile() {
        write("cache2k.xml", sample("cache2k.xml"));
        write("cache2k-shop.xml", "<cache2k><caches><cache><name>own</name></cache></caches></cache2k>");

        assertThat(load(URI.create("shop")).declaredCaches()).containsExactly("own");
        assertThat(load(URI.create("bank")).declaredCaches()).isEmpty();
        assertThat(load(URI.create("default")).declaredCaches()).contains("bücher");
    }

    @Test
    void faultsInOtherLibrariesSettingsAreNotOurs() {
        write("application.conf", "server { port = ");
        write("application.properties", "name=bücher".getBytes(ISO_8859_1));
        assertThat(loadDefault().declaredCaches()).isEmpty();

        write("application.conf", "server.port = ${from.a.reference.file}\ncaches.x = 1\ncaffeine.jcache.a {}");
        assertThat(loadDefault().declaredCaches()).containsExactly("a");
        assertThat(warnings).isEmpty();
    }

    @Test
    void caffeineIsFoundWhereverTypesafeConfigLooks() {
        write("application.properties", "caffeine.jcache.a.policy.maximum.size=3\nlarder.nonsense=1");
        assertThat(cache(loadDefault(), "a").getMaxEntries()).hasValue(3);

        write("other.conf", "caffeine.jcache.b {}");
        setSystemProperty("config.resource", "other.conf");
        assertThat(loadDefault().declaredCaches()).containsExactly("b");
    }

    @Test
    void caffeinesSystemPropertiesNeedNoFile() {
        setSystemProperty("caffeine.jcache.default.policy.maximum.size", "10");
        setSystemProperty("caffeine.jcache.a.policy.maximum.size", "3");
        assertThat(cache(loadDefault(), "other").getMaxEntries()).hasValue(10);

        write("application.conf", "server.port = 80");
        assertThat(cache(loadDefault(), "other").getMaxEntries()).hasValue(10);
        assertThat(cache(loadDefault(), "a").getMaxEntries()).hasValue(3);
    }

    @Test
    void caffeineIsFoundInJsonInReferenceFilesAndAtAUrl() {
        write("reference.conf", "caffeine.jcache { a.policy.maximum.size = 1, b.policy.maximum.size = 2 }");
        write("application.json", """
                {"caffeine": {"jcache": {"a": {"policy": {"maximum": {"size": 3}}}}}}""");
        assertThat(cache(loadDefault(), "a").getMaxEntries()).hasValue(3);
        assertThat(cache(loadDefault(), "b").getMaxEntries()).hasValue(2);

        setSystemProperty(
                "config.url", write("other.conf", "caffeine.jcache.c {}").toString());
        assertThat(loadDefault().declaredCaches()).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void missingFileThatAPropertyNamesGetsAWarning() {
        setSystemProperty("config.resource", "absent.conf");

        assertThat(loadDefault().declaredCaches()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("config.resource", "absent.conf");
    }

    @Test
    void referenceFileOfCaffeinesOwnJarIsPassedOver() {
        write("reference.conf", "caffeine.jcache.a {}");
        write("com/github/benmanes/caffeine/jcache/CacheProxy.class", "");

        assertThat(loadDefault().declaredCaches()).isEmpty();
    }

    @Test
    void sharedFileThatMayHoldSettingsMustParse() {
        write("application.conf", "include \"caches\"\nserver { port = ");

        assertThatThrownBy(this::loadDefault).hasMessageContaining("application.conf, line");
    }

    @Test
    void sharedPropertiesFileMayHaveAnyEncoding() {
        write("application.properties", "name=bücher\ncaffeine.jcache.a.policy.maximum.size=3".getBytes(ISO_8859_1));

        assertThat(cache(loadDefault(), "a").getMaxEntries()).hasValue(3);
    }

    @Test
    void ehcachesPropertyGivesTheDefaultManagerItsFile() {
        String property = "ehcache.jsr107.config.default";
        setSystemProperty(
                property, write("a.xml", "<config><cache alias='a'/></config>").toString());
        write("larder.conf", ONE_CACHE);
        assertThat(loadDefault().declaredCaches()).containsExactly("a", "found");
        assertThat(load(URI.create("other")).declaredCaches()).containsExactly("found");

        properties.put(property, write("b.xml", "<config><cache alias='b'/></config>"));
        assertThat(loadDefault().declaredCaches()).containsExactly("b", "found");

        properties.put(property, "classpath:absent.xml");
        assertThatThrownBy(this::loadDefault).hasMessageContainingAll(property, "absent.xml");
    }

    @Test
    void includesAndSubstitutionsWork() {
        write("in/beside.conf", "size = 5");
        write("resource.conf", "larder.defaults.statistics = true");
        write("elsewhere/file.conf", "larder.defaults.management = true");
        setSystemProperty("shop.lifetime", "3s");
        var a = cache(
                load("in/main.conf", """
                include "beside.conf"
                include classpath("resource")
                include file("%s")
                include "optional"
                larder.defaults { max-entries = ${size}, expiry.time = ${shop.lifetime}, max-bytes = ${?ABSENT_SIZE} }
                """.formatted(
                                folder.resolve("elsewhere/file.conf").toString().replace('\\', '/'))),
                "a");

        assertThat(a.getMaxEntries()).hasValue(5);
        assertThat(a.getMaxBytes()).isEmpty();
        assertThat(a.isStatisticsEnabled()).isTrue();
        assertThat(a.isManagementEnabled()).isTrue();
        assertThat(expiry(a)).isEqualTo(Expiry.absolute(Duration.ofSeconds(3)));
        assertThat(warnings).singleElement().asString().contains("includes optional, which does not exist");
    }

    @Test
    void faultInAnIncludedFileNamesThatFile() {
        write("more.conf", "\nlarder.defaults.max-entries = many");

        assertThatThrownBy(() -> load("main.conf", "include \"more\"")).hasMessageContaining("more.conf, line 2");
        assertThatThrownBy(() -> load("main.conf", "include required(\"absent\")"))
                .hasMessageContaining("absent");
    }

    @Test
    void withNoFileNoParserIsLoaded() throws Exception {
        List<String> asked = new ArrayList<>();
        URL[] path = {
            ManagerSettings.class.getProtectionDomain().getCodeSource().getLocation()
        };
        ClassLoader withoutLarder = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                asked.add(name);
                if (name.startsWith("dev.larder.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        try (URLClassLoader fresh = new URLClassLoader(path, withoutLarder)) {
            fresh.loadClass(ManagerSettings.class.getName())
                    .getMethod("load", URI.class, ClassLoader.class, Properties.class)
                    .invoke(null, ManagerSettings.DEFAULT_URI, fresh, properties);
        }

        assertThat(asked)
                .contains(SettingsFinder.class.getName())
                .noneMatch(name -> name.matches("(com.typesafe|javax.xml|org.xml|java.lang.invoke).*"));
    }
}
