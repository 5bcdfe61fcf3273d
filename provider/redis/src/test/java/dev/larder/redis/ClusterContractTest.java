package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

@NeedsRedis
class ClusterContractTest extends CacheContract {
    @AutoClose
    private static Cluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = new Cluster();
    }

    @Override
    <K, V> LarderConfiguration<K, V> place(LarderConfiguration<K, V> configuration) {
        return configuration.setRedis(Nodes.withLocalCache(cluster.uri()));
    }
}
