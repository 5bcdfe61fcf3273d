package dev.larder.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.ChildJvm;
import java.lang.management.ManagementFactory;
import java.util.List;
import javax.cache.CacheManager;
import javax.cache.Caching;
import javax.cache.configuration.MutableConfiguration;
import org.junit.jupiter.api.Test;

class EmptyCacheTest {
    @Test
    void emptyDefaultCacheTakesAtMostFourKilobytes() throws Exception {
        // Neither dead space nor a thread's allocation buffer may count as used.
        var options = List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:MarkSweepAlwaysCompactCount=1", "-XX:-UseTLAB");

        String output = ChildJvm.run(Program.class, options);

        assertThat(Long.parseLong(output.strip())).isBetween(100L, 4096L);
    }

    static final class Program {
        private static final int CACHES = 5000;

        private Program() {}

        public static void main(String[] arguments) {
            try (CacheManager manager = Caching.getCachingProvider().getCacheManager()) {
                manager.createCache("first", new MutableConfiguration<>());
                long before = liveHeap();
                for (int number = 0; number < CACHES; number++) {
                    manager.createCache("cache-" + number, new MutableConfiguration<>());
                }
                System.out.println((liveHeap() - before) / CACHES);
            }
        }

        private static long liveHeap() {
            System.gc();
            return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        }
    }
}
