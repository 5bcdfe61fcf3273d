package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.junit.jupiter.api.Test;

class EhcacheFileTest extends DiskFixture {
    private static final String FILE = """
            <config xmlns="http://www.ehcache.org/v3" xmlns:jsr107="http://www.ehcache.org/v3/jsr107">
              <service><jsr107:defaults enable-statistics="true"/></service>
              <persistence directory="%s"/>
              <cache-template name="tiered">
                <key-type>java.lang.Long</key-type>
                <value-type>java.lang.String</value-type>
                <expiry><ttl unit="hours">2</ttl></expiry>
                <resources>
                  <heap unit="entries">10</heap>
                  <offheap unit="MB">1</offheap>
                  <disk unit="MB" persistent="true">20</disk>
                </resources>
              </cache-template>
              <cache alias="com.shop.Product" uses-template="tiered"/>
              <cache alias="overflow">
                <resources>
                  <heap unit="kB">16</heap>
                  <disk unit="GB">1</disk>
                </resources>
              </cache>
            </config>
            """;

    @Test
    void diskTiersHoldMoreThanTheHeapAndPersistOnlyIfTheFileSaysSo() throws IOException {
        Path data = directory.resolve("data");
        Path theirs =
                Files.createDirectories(data.resolve("file/overflow_0a1b")).resolve("ehcache-disk-store.data");
        Files.writeString(theirs, "theirs");
        Path file = Files.writeString(directory.resolve("ehcache.xml"), FILE.formatted(data));

        try (CacheManager manager = Caching.getCachingProvider().getCacheManager(file.toUri(), null)) {
            for (String name : manager.getCacheNames()) {
                Cache<Long, String> cache = manager.getCache(name);
                for (long key = 0; key < 500; key++) {
                    cache.put(key, "x".repeat(1000));
                }
                assertThat(contentsOf(cache)).hasSize(500);
                assertThat(cache.unwrap(LarderCache.class).metrics().heapBytes())
                        .isBetween(1L, 16_384L);
            }
        }

        try (CacheManager manager = Caching.getCachingProvider().getCacheManager(file.toUri(), null)) {
            assertThat(manager.getCache("com.shop.Product", Long.class, String.class))
                    .hasSize(500);
            assertThat(manager.getCache("overflow")).isEmpty();
        }
        assertThat(theirs).hasContent("theirs");
    }
}
