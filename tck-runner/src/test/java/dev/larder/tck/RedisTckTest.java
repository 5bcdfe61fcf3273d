package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.rules.TestRule;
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
    private static final RedisServer REDIS = new RedisServer();

    @ClassRule
    public static TestRule server() {
        return REDIS;
    }

    @BeforeClass
    public static void start() throws IOException {
        System.setProperty("larder.defaults.redis.uri", REDIS.uri());
        System.setProperty("larder.defaults.redis.allowed-packages", "domain,org.jsr107.tck");
        requireCachesOnTheServer();
        ContainerBeans.startGuice();
    }

    /** The TCK would pass just as well if the settings were ignored and the caches stayed in this JVM. */
    private static void requireCachesOnTheServer() throws IOException {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            manager.createCache("probe", new MutableConfiguration<>()).put("key", "value");
            assertThat(REDIS.keyCount()).as("keys on the server").isPositive();
            manager.destroyCache("probe");
        }
    }
}
