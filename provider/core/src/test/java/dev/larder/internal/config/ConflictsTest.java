package dev.larder.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.DiskSettings;
import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;
import dev.larder.RedisSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.cache.CacheException;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.CreatedExpiryPolicy;
import org.junit.jupiter.api.Test;

/** Settings that a kind of cache cannot have: from defaults they pass it by, and as its own they are refused. */
class ConflictsTest extends Workspace {
    private static final String DISK = "defaults.disk { directory = d, max-bytes = 1G }\n";
    private static final DiskSettings ON_DISK = DiskSettings.of(Path.of("d"), 1 << 30);

    @Test
    void ownRefreshAtOrPastTheExpiryIsRefusedWithTheCause() {
        Duration hour = Duration.ofHours(1);
        for (String expiry : List.of("time = 1h", "policy = sliding, at-most = 1h")) {
            assertThatThrownBy(() -> cache(larder("caches.a { refresh-after = 1h, expiry { " + expiry + " } }"), "a"))
                    .hasMessageContainingAll("line 2", "refresh-after", "expire after PT1H");
        }
        assertThatThrownBy(() -> loadDefault().resolve("a", new LarderConfiguration<>().setRefreshAfter(hour)))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("\"a\"", "refresh-after", "PT10M by default");
        var standard = new LarderConfiguration<>()
                .setExpiryPolicyFactory(CreatedExpiryPolicy.factoryOf(javax.cache.expiry.Duration.ONE_HOUR));
        assertThatThrownBy(() -> loadDefault().resolve("a", standard.setRefreshAfter(hour)))
                .hasMessageContaining("expire after PT1H");
    }

    @Test
    void defaultRefreshPastACachesExpiryIsLeftOutWithAWarning() {
        ManagerSettings settings = larder("""
                defaults.refresh-after = 1h
                caches { brief.expiry.time = 1m, sliding.expiry { policy = sliding, time = 1m } }""");

        assertThat(cache(settings, "brief").getRefreshAfter()).isEmpty();
        assertThat(cache(settings, "sliding").getRefreshAfter()).isPresent();
        assertThat(warnings).singleElement().asString().contains("defaults.refresh-after", "\"brief\"");
    }

    @Test
    void cacheOnRedisPassesByDefaultsForTheJvm() {
        var a = cache(
                larder(DISK + "defaults { eviction-policy = adaptive, removal-listener = " + Parts.PREFIX
                        + "Everything }\ncaches.a.redis.uri = x"),
                "a");

        assertThat(a.getDisk()).isEmpty();
        assertThat(a.getRemovalListener()).isEmpty();
        assertThat(a.getEvictionPolicy()).isEqualTo(EvictionPolicy.LRU);
        assertThat(warnings).singleElement().asString().contains("removal-listener", "on Redis");
    }

    @Test
    void eachFormatOnRedisTakesBackTheOthersDefault() {
        String codec = "redis.codec = " + Parts.PREFIX + "Everything\n";
        String json = "redis.values = json\n";
        String uri = "defaults.redis.uri = x\n";

        assertThat(cache(larder(uri + "defaults." + codec + "caches.a." + json), "a")
                        .getRedis())
                .hasValue(RedisSettings.of("x").withJsonValues());
        assertThat(cache(larder(uri + "defaults." + json + "caches.a." + codec), "a")
                        .getRedis()
                        .orElseThrow())
                .matches(redis -> redis.codec() != null && !redis.jsonValues());
    }

    @Test
    void defaultDiskPassesByCachesThatCannotHaveIt() {
        pretendDiskModule();
        ManagerSettings settings = larder(DISK + "caches { plain {}, shared.store-by-value = false, off.disk = null }");

        assertThat(cache(settings, "plain").getDisk()).hasValue(ON_DISK);
        assertThat(List.of(
                        cache(settings, "shared"),
                        cache(settings, "off"),
                        cache(settings, "default-update-timestamps-region"),
                        settings.resolve("coded", new MutableConfiguration<>().setStoreByValue(false))))
                .allMatch(cache -> cache.getDisk().isEmpty());
    }

    @Test
    void cacheThatAsksForDiskPassesByDefaultsThatForbidIt() {
        pretendDiskModule();
        ManagerSettings settings = larder("""
                defaults { store-by-value = false, redis.uri = x, disk { directory = d, persistent = false } }
                caches.a.disk { max-bytes = 1G, persistent = true }""");

        assertThat(List.of(cache(settings, "a"), settings.resolve("b", new LarderConfiguration<>().setDisk(ON_DISK))))
                .allSatisfy(cache -> {
                    assertThat(cache.getDisk()).hasValue(ON_DISK);
                    assertThat(cache.getRedis()).isEmpty();
                    assertThat(cache.isStoreByValue()).isTrue();
                });
    }

    @Test
    void codeThatAsksForTheImpossibleIsRefused() {
        RedisSettings redis = RedisSettings.of("x");

        assertRefused(new LarderConfiguration<>().setDisk(ON_DISK), "dev.larder:larder-disk");
        assertRefused(new LarderConfiguration<>().setDisk(ON_DISK).setStoreByValue(false), "by reference");
        assertRefused(new LarderConfiguration<>().setDisk(ON_DISK).setRedis(redis), "both Redis and disk");
        assertRefused(
                new LarderConfiguration<>().setRedis(redis).setRemovalListener((key, value, cause) -> {}),
                "removal listener");
    }

    private void assertRefused(LarderConfiguration<Object, Object> code, String cause) {
        assertThatThrownBy(() -> loadDefault().resolve("a", code))
                .isInstanceOf(CacheException.class)
                .hasMessageContainingAll("Cache \"a\"", cause);
    }
}
