package dev.larder.redis.connection;

import static dev.larder.redis.connection.Client.assertManyCallsShareOneTimeout;
import static dev.larder.redis.connection.Client.assertUnavailable;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@NeedsRedis
class ClusterMapTest {
    /** Hash tags whose slots the first, second and third member serve. */
    private static final List<String> TAGS = List.of("b", "c", "a");

    /** The user may touch one cache's keys, and run no {@code CLUSTER} command. */
    @AutoClose
    private final Cluster cluster = new Cluster(() -> List.of(
            "cluster-require-full-coverage no",
            "user alice on >s3cret ~larder:{* +hello +set +mget +pexpire +client|tracking"));

    private final RedisProcess first = cluster.members.get(0);

    private String uri(RedisProcess... seeds) {
        return Stream.of(seeds)
                .map(seed -> RedisProcess.HOST + ":" + seed.port())
                .collect(Collectors.joining(",", "redis://alice:s3cret@", ""));
    }

    @Test
    void frozenMemberIsAnOutageOfItsSlotsAloneAndCostsNothingAsASeed() {
        try (Client client = Client.impatient(uri(first))) {
            TAGS.forEach(tag -> client.set(tag, "1"));
            first.freeze();

            assertManyCallsShareOneTimeout(() -> client.set(TAGS.get(0), "2"), "no answer");
            assertThat(client.get(TAGS.get(1))).isEqualTo("1");
            int losses = client.lossesOfTrack.get();
            long start = System.nanoTime();
            try (Client late = new Client(uri(first, cluster.members.get(1)))) {
                assertThat(late.get(TAGS.get(2))).isEqualTo("1");
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Nodes.PATIENT);

            // A probe that times out must not end the copies from the other members.
            Eventually.afterAtLeast(Client.TIMEOUT.plusMillis(500));
            assertThat(client.lossesOfTrack.get()).isLessThanOrEqualTo(losses + 1);
            first.thaw();
            client.awaitSet(TAGS.get(0), "2");
        }
    }

    @Test
    void primaryThatWasCutOffAndReplacedIsLeftWithNoCall() {
        RedisProcess replica = cluster.addReplicaOf(first);
        String tag = TAGS.get(0);
        try (Client client = new Client(uri(first))) {
            TAGS.forEach(client::get);
            first.call("CONFIG", "SET", "cluster-require-full-coverage", "yes");
            cluster.members.subList(1, 4).forEach(other -> first.call("CLUSTER", "FORGET", Cluster.idOf(other)));

            Eventually.until(() -> client.lossesOfTrack.get() > 0);
            assertUnavailable(() -> client.set(tag, "1"), "CLUSTERDOWN");
            replica.call("CLUSTER", "FAILOVER", "TAKEOVER");
            client.awaitSet(tag, "2");

            assertThat(replica.keys("*")).containsExactly(Client.key(tag));

            Eventually.passes(() -> assertThat(client.outagesEnded).hasValue(client.outagesBegun.get()));
        }
    }

    @Test
    void deadMemberIsReplacedThroughASeedThatWasNeverUsed() {
        RedisProcess replica = cluster.addReplicaOf(first);
        replica.freeze();
        try (Client client = new Client(uri(first, replica))) {
            client.set(TAGS.get(0), "1");
            replica.thaw();
            first.kill();
            replica.call("CLUSTER", "FAILOVER", "TAKEOVER");

            client.awaitSet(TAGS.get(0), "2");
        }
    }

    @Test
    void memberThatAnswersButHasLeftTheClusterIsReplacedToo() {
        RedisProcess replica = cluster.addReplicaOf(first);
        try (Client client = new Client(uri(first))) {
            TAGS.forEach(client::get);
            first.call("CLUSTER", "RESET", "HARD");
            replica.call("CLUSTER", "FAILOVER", "TAKEOVER");

            client.awaitSet(TAGS.get(0), "2");
            assertThat(replica.keys("*")).containsExactly(Client.key(TAGS.get(0)));
        }
    }

    @Test
    void callsOnASlotThatStaysHalfMovedShareOneTimeout() {
        String tag = TAGS.get(0);
        try (Client client = Client.impatient(uri(first))) {
            Cluster.beginMigration(Client.slot(tag), first, cluster.members.get(1));
            assertManyCallsShareOneTimeout(() -> client.set(tag, "1"), "moving");

            Cluster.migrate(Client.slot(tag), first, cluster.members.get(1));
            client.awaitSet(tag, "1");
            assertThat(client.outagesBegun).hasValue(0);
        }
    }
}
