package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.LarderConfiguration;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.BeforeClass;
import org.junit.runner.RunWith;

/** The whole TCK, with the adaptive eviction policy in every cache. */
@RunWith(TckRunner.class)
@TckRun(tests = 490)
public class AdaptiveTckTest {
    @BeforeClass
    public static void start() {
        System.setProperty("larder.defaults.eviction-policy", "adaptive");
        requireAdaptiveCaches();
        ContainerBeans.startGuice();
    }

    /** The TCK would pass just as well if the setting were ignored. */
    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    private static void requireAdaptiveCaches() {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            LarderConfiguration<?, ?> configuration = manager.createCache("probe", new MutableConfiguration<>())
                    .getConfiguration(LarderConfiguration.class);
            assertThat(configuration.getEvictionPolicy()).isEqualTo(EvictionPolicy.ADAPTIVE);
        }
    }
}
