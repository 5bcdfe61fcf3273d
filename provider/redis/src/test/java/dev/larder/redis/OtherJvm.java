package dev.larder.redis;

import dev.larder.LarderCache;
import dev.larder.RedisSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A node that takes a lock, stops inside a processor, and waits there to be killed. */
final class OtherJvm {
    static final String READY = "inside the processor";

    private OtherJvm() {}

    public static void main(String[] arguments) {
        LarderCache<String, Integer> cache = new Nodes()
                .open(arguments[1], Nodes.eternal(RedisSettings.of(arguments[0]).withTimeout(Duration.ofSeconds(4))));
        cache.lock("locked", Duration.ofSeconds(3), Duration.ZERO);
        Counters.increment(cache, "counter", () -> {
            System.out.println(READY);
            Eventually.afterAtLeast(Duration.ofSeconds(30));
        });
    }

    static Process start(String uri, String cacheName) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherJvm.class.getName(),
                        uri,
                        cacheName)
                .redirectErrorStream(true)
                .start();
    }
}
