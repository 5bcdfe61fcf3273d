package dev.larder.redis.connection;

import static dev.larder.redis.connection.Client.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Replicated;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

@NeedsRedis
class SentinelsTest {
    @Test
    void frozenSentinelCostsNothingAndAReplacedPrimaryIsLeftWhileItStillServes() {
        try (Replicated group = new Replicated()) {
            group.sentinels.get(0).freeze();
            long start = System.nanoTime();
            try (Client client = new Client(group.uri())) {
                client.set("a", "1");
                assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Nodes.PATIENT);
                client.get("a");

                // Unlike a failover, this never tells the old primary.
                RedisProcess successor = group.servers.get(1);
                successor.call("REPLICAOF", "NO", "ONE");
                for (RedisProcess sentinel : group.sentinels.subList(1, 3)) {
                    sentinel.call("SENTINEL", "REMOVE", "main");
                    sentinel.call("SENTINEL", "MONITOR", "main", RedisProcess.HOST, successor.port(), 2);
                }
                Eventually.until(() -> client.lossesOfTrack.get() > 0);
                client.awaitSet("b", "1");
                assertThat(successor.keys(Client.key("b"))).hasSize(1);

                group.sentinels.forEach(RedisProcess::kill);
                successor.call("CLIENT", "KILL", "TYPE", "normal");
                client.awaitSet("c", "1");
            }
        }
    }

    @Test
    void sentinelTakesItsOwnPasswordOrTheServers() {
        try (RedisProcess primary = RedisProcess.start("requirepass same", "user alice on >same ~* +@all");
                RedisProcess open = sentinel(primary, "");
                RedisProcess alike = sentinel(primary, "requirepass same");
                RedisProcess apart = sentinel(primary, "requirepass other")) {
            for (String uri : List.of(
                    uri("alice:same", open, "#main"),
                    uri("same", alike, "#main"),
                    uri("alice:same", alike, "#main"),
                    uri("same", apart, "?sentinelPassword=other#main"))) {
                try (Client client = new Client(uri)) {
                    client.set("a", "1");
                }
            }
            assertRefused(Nodes.settings(uri("same", apart, "#main")), "WRONGPASS");
            assertRefused(Nodes.settings(uri("wrong", open, "#main")), "WRONGPASS");
            assertRefused(Nodes.settings(uri("same", open, "#misspelt")), "no primary \"misspelt\"");
            assertRefused(Nodes.settings(uri("same", primary, "#main")), "no Sentinel");
            assertRefused(Nodes.settings(open.uri()), "redis-sentinel://");
        }
    }

    private static RedisProcess sentinel(RedisProcess primary, String setting) {
        return RedisProcess.sentinel(
                "sentinel monitor main " + RedisProcess.HOST + " " + primary.port() + " 1",
                "sentinel auth-pass main same",
                setting);
    }

    private static String uri(String login, RedisProcess sentinel, String rest) {
        return "redis-sentinel://" + login + "@" + RedisProcess.HOST + ":" + sentinel.port() + rest;
    }
}
