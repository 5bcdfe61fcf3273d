package dev.larder.tck;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.BeforeClass;
import org.junit.runner.RunWith;

/**
 * The TCK with every cache on disk, and one value of each in the heap. The tests that ask for store-by-reference do not
 * apply. The caches are not persistent, because the TCK expects one that was closed to come back empty.
 */
@RunWith(TckRunner.class)
@TckRun(
        tests = 478,
        notApplicable = {
            "org.jsr107.tck.StoreByReferenceTest",
            "org.jsr107.tck.TypesTest#simpleAPINoGenericsAndNoTypeEnforcementStoreByReference"
        })
public class DiskTckTest {
    @BeforeClass
    public static void start() throws IOException {
        Path directory = Files.createTempDirectory(Path.of("target"), "disk");
        System.setProperty("larder.defaults.disk.directory", directory.toString());
        System.setProperty("larder.defaults.disk.max-bytes", "64MiB");
        System.setProperty("larder.defaults.disk.persistent", "false");
        System.setProperty("larder.defaults.max-entries", "1");
        requireCachesIn(directory);
        ContainerBeans.startGuice();
    }

    /** The TCK would pass just as well if the settings were ignored and the caches stayed in the heap. */
    private static void requireCachesIn(Path directory) {
        try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
            manager.createCache("probe", new MutableConfiguration<>());
            assertThat(directory).isNotEmptyDirectory();
        }
    }
}
