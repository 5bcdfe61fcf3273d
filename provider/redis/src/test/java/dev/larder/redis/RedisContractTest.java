package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

@NeedsRedis
class RedisContractTest extends CacheContract {
    @AutoClose
    private static RedisProcess redis;

    @BeforeAll
    static void startServer() {
        redis = RedisProcess.start();
    }

    @Override
    <K, V> LarderConfiguration<K, V> place(LarderConfiguration<K, V> configuration) {
        return configuration.setRedis(Nodes.settings(redis.uri()));
    }
}
