package dev.larder.redis;

import dev.larder.LarderCache;
import dev.larder.RedisSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.ChildJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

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
        return ChildJvm.builder(OtherJvm.class, List.of("-XX:TieredStopAtLevel=1"), uri, cacheName)
                .redirectErrorStream(true)
                .start();
    }
}
