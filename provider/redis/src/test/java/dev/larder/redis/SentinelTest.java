package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.RecordingListener;
import java.time.Duration;
import java.util.List;
import javax.cache.Cache;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;

class SentinelTest extends OnOwnServer {
    @Test
    void cacheFollowsAFailoverAndKeepsNoCopyFromBeforeIt() {
        try (RedisProcess replica = RedisProcess.start("replicaof " + RedisProcess.HOST + " " + redis.port())) {
            Eventually.until(() -> replica.info("master_link_status").equals("up"));
            try (RedisProcess sentinel = RedisProcess.sentinel(
                    "sentinel monitor main " + RedisProcess.HOST + " " + redis.port() + " 1",
                    "sentinel down-after-milliseconds main 1500",
                    "sentinel failover-timeout main 3000")) {
                String uri = "redis-sentinel://" + RedisProcess.HOST + ":" + sentinel.port() + "#main";
                Cache<String, Integer> reader = nodes.open(Nodes.withLocalCache(uri));
                Cache<String, Integer> writer = nodes.open(Nodes.settings(uri));
                List<String> heard = RecordingListener.listenTo(reader);
                Counters.increment(writer, "n");
                awaitLocalCopy(redis, reader, "n");
                Eventually.until(() -> replica.keys(named(":sn")).size() == 1);
                Eventually.until(() ->
                        sentinel.call("SENTINEL", "REPLICAS", "main").toString().contains("master-link-status, ok"));

                redis.kill();
                assertThatThrownBy(() -> reader.put("other", 1)).isInstanceOf(CacheException.class);
                Eventually.recovers(
                        () -> assertThat(Counters.increment(writer, "n")).isEqualTo(2));
                assertThat(reader.get("n")).isEqualTo(2);
                Eventually.passes(() -> assertThat(heard).contains("UPDATED n=2 from 1"));

                awaitLocalCopy(replica, reader, "n");
                writer.put("n", 3);
                Eventually.passes(() -> assertThat(reader.get("n")).isEqualTo(3));
            }
        }
    }

    @Test
    void primaryThatBecameAReplicaRefusesWritesClearly() {
        Cache<String, Integer> cache = nodes.open(Nodes.settings(redis.uri()).withTimeout(Duration.ofSeconds(2)));
        try (RedisProcess primary = RedisProcess.start()) {
            redis.call("REPLICAOF", RedisProcess.HOST, primary.port());
            Eventually.passes(() -> assertThatThrownBy(() -> cache.put("a", 1)).hasMessageContaining("replica"));
            redis.call("REPLICAOF", "NO", "ONE");
            Eventually.recovers(() -> cache.put("a", 1));
        }
    }
}
