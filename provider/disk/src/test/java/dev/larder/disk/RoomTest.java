package dev.larder.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.larder.DiskSettings;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.testing.ChildJvm;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The disk and the heap that a cache takes. */
class RoomTest extends DiskFixture {
    private static final long BOUND = Long.getLong("larder.bound", 16 << 20);

    @ParameterizedTest(name = "values of {0} bytes, keys for {1} times the bound")
    @CsvSource({"8000, 1000", "100000, 2"})
    void tenTimesTheBoundGoesThroughAndTheFilesStayWithinOneAndAHalf(int valueBytes, int keysPerRoom) {
        LarderCache<Integer, byte[]> cache = open(onDisk(BOUND));
        Random random = new Random(1);
        byte[] value = new byte[valueBytes];
        random.nextBytes(value);
        int fitting = (int) (BOUND / valueBytes);
        long most = 0;

        for (int i = 0; i < 10 * fitting; i++) {
            cache.put(random.nextInt(keysPerRoom * fitting), value);
            if (i % (fitting / 100) == 0) {
                most = Math.max(most, sizeOf(directory.toFile()));
            }
        }

        System.out.printf("The files took up to %.2f times the bound.%n", (double) most / (double) BOUND);
        assertThat(most).isLessThan(BOUND * 3 / 2);
        assertThat(cache.metrics().bytes()).isBetween(BOUND * 9 / 10, BOUND);

        cache.clear();
        await().atMost(Duration.ofMinutes(2)).until(() -> sizeOf(directory.toFile()) < BOUND / 8);
    }

    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        long bytes = children == null ? file.length() : 0;
        for (int i = 0; children != null && i < children.length; i++) {
            bytes += sizeOf(children[i]);
        }
        return bytes;
    }

    @Test
    void aSmallHeapKeepsAllOfManyLargeValuesAndSurvivesTooManyKeys() throws Exception {
        assertThat(ChildJvm.run(SmallHeap.class, List.of("-Xmx32m", "-XX:+UseSerialGC"), directory.toString()))
                .contains("large: 1500 of 1500", "has begun to evict", "small: some");
    }

    static final class SmallHeap {
        public static void main(String[] arguments) {
            LarderConfiguration<Object, byte[]> configuration = new LarderConfiguration<>(new MutableConfiguration<>());
            configuration.setDisk(DiskSettings.of(Path.of(arguments[0]), 1 << 30));
            try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
                Cache<Object, byte[]> large = manager.createCache("large", configuration);
                for (int i = 0; i < 1500; i++) {
                    large.put(i, new byte[64_000]);
                }
                int kept = 0;
                for (int i = 0; i < 1500; i++) {
                    kept += large.get(i) == null ? 0 : 1;
                }
                System.out.println("large: " + kept + " of 1500");

                Cache<Object, byte[]> small = manager.createCache("small", configuration);
                String prefix = "k".repeat(100);
                for (int i = 0; i < 200_000; i++) {
                    small.put(prefix + i, new byte[1]);
                }
                boolean some = small.containsKey(prefix + 195_000) && !small.containsKey(prefix + 0);
                System.out.println("small: " + (some ? "some" : "all or none"));
            }
        }
    }
}
