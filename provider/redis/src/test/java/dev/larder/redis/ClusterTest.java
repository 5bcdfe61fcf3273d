package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.RecordingListener;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@NeedsRedis
class ClusterTest {
    @RegisterExtension
    final Nodes nodes = new Nodes();

    @AutoClose
    private final Cluster cluster = new Cluster();

    private static Map<Integer, Integer> allSetTo(int value) {
        return IntStream.range(0, 200).boxed().collect(Collectors.toMap(key -> key, key -> value));
    }

    private static void assertCopiesFollow(Cache<Integer, Integer> reader, Cache<Integer, Integer> writer, int value) {
        Map<Integer, Integer> entries = allSetTo(value);
        Eventually.recovers(() -> reader.getAll(entries.keySet()));
        Eventually.recovers(() -> writer.putAll(entries));
        Eventually.recovers(() -> assertThat(reader.getAll(entries.keySet())).isEqualTo(entries));
    }

    @Test
    void cacheSpreadsOverThePrimariesAndFollowsAMigrationAndAFailover() {
        RedisProcess first = cluster.members.get(0);
        RedisProcess second = cluster.members.get(1);
        RedisProcess replica = cluster.addReplicaOf(first);
        String deadSeedFirst = cluster.uri().replace("//", "//" + RedisProcess.HOST + ":" + stoppedServersPort() + ",");
        Cache<Integer, Integer> reader = nodes.open("spread", Nodes.eternal(Nodes.withLocalCache(cluster.uri())));
        Cache<Integer, Integer> writer = nodes.open("spread", Nodes.eternal(Nodes.settings(deadSeedFirst)));
        List<String> heard = RecordingListener.listenTo(reader);

        assertCopiesFollow(reader, writer, 1);
        Eventually.passes(() -> assertThat(cluster.members)
                .allMatch(member -> !member.keys("*}:*").isEmpty()));
        Eventually.passes(() -> assertThat(heard).hasSize(200).allMatch(event -> event.startsWith("CREATED")));

        String moving = second.keys("*}:i*").get(0);
        Integer movingKey = Integer.valueOf(moving.substring(moving.indexOf("}:i") + 3));
        CompletableFuture<Void> increments =
                Threads.start(() -> IntStream.range(0, 300).forEach(i -> Counters.increment(writer, movingKey)));
        Cluster.migrate(second.call("CLUSTER", "KEYSLOT", moving), second, first);
        increments.join();
        assertThat(first.keys("*}:i*")).contains(moving);
        Eventually.passes(() -> assertThat(reader.get(movingKey)).isEqualTo(301));
        assertCopiesFollow(reader, writer, 2);

        long written = Long.parseLong(first.info("master_repl_offset"));
        Eventually.until(() -> Long.parseLong(replica.info("master_repl_offset")) >= written);
        replica.call("CONFIG", "SET", "cluster-replica-no-failover", "yes");
        first.kill();
        assertThatThrownBy(() -> writer.getAll(allSetTo(2).keySet())).isInstanceOf(CacheException.class);
        replica.call("CONFIG", "SET", "cluster-replica-no-failover", "no");
        Eventually.recovers(
                () -> assertThat(writer.getAll(allSetTo(2).keySet())).isEqualTo(allSetTo(2)));
        assertCopiesFollow(reader, writer, 3);
        Eventually.recovers(() -> assertThat(reader).hasSize(200));
    }

    private static int stoppedServersPort() {
        try (RedisProcess stopped = RedisProcess.start()) {
            return stopped.port();
        }
    }
}
