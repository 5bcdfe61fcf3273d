package dev.larder.redis;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import java.time.Duration;
import javax.cache.Cache;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gives each test a server of its own, to break as it likes. */
@NeedsRedis
abstract class OnOwnServer {
    static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Nodes nodes = new Nodes();

    @AutoClose
    RedisProcess redis;

    @BeforeEach
    void startServer() {
        redis = RedisProcess.start();
    }

    <K, V> LarderCache<K, V> node() {
        return nodes.open(Nodes.settings(redis.uri()));
    }

    <K, V> LarderCache<K, V> nodeWithLocalCache() {
        return nodes.open(Nodes.withLocalCache(redis.uri()));
    }

    <K, V> LarderConfiguration<K, V> configuration() {
        return Nodes.eternal(Nodes.settings(redis.uri()));
    }

    /** The name on the server of one of the cache's keys, such as {@code state} or {@code :sa}. */
    String named(String suffix) {
        return "larder:{" + nodes.cacheName() + ":0}" + suffix;
    }

    /** Reads the key until a read no longer reaches the server. */
    static <K> void awaitLocalCopy(RedisProcess server, Cache<K, ?> cache, K key) {
        Eventually.until(() -> {
            long before = server.calls("mget");
            return cache.get(key) != null && server.calls("mget") == before;
        });
    }
}
