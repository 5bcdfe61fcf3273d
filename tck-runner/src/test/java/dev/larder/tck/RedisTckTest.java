package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assume.assumeTrue;

import dev.larder.launcher.RedisProcess;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.runner.RunWith;

/** The TCK with every cache on Redis. The tests that ask for store-by-reference do not apply: Redis refuses it. */
@RunWith(TckRunner.class)
@TckRun(
        tests = 478,
        notApplicable = {
            "org.jsr107.tck.StoreByReferenceTest",
            "org.jsr107.tck.TypesTest#simpleAPINoGenericsAndNoTypeEnforcementStoreByReference"
        })
public class RedisTckTest {
    private static RedisProcess redis;

    @BeforeClass
    public static void start() {
        RedisProcess.reasonToSkip(RedisTckTest.class).ifPresent(reason -> assumeTrue(reason, false));
        redis = RedisProcess.start();
        System.setProperty("larder.defaults.redis.uri", redis.uri());
        System.setProperty("larder.defaults.redis.allowed-packages", "domain,org.jsr107.tck");
        requireCachesOnTheServer();
        ContainerBeans.startGuice();
    }

    @AfterClass
    public static void stop() {
        if (redis != null) {
            redis.close();
        }
    }

    /** The TCK would pass just as well if the settings were ignored and the caches stayed in this JVM. */
    private static void requireCachesOnTheServer() {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            manager.createCache("probe", new MutableConfiguration<>()).put("key", "value");
            assertThat(redis.keys("*")).as("keys on the server").isNotEmpty();
            manager.destroyCache("probe");
        }
    }
}
