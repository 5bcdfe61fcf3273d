package dev.larder.redis.connection;

import static dev.larder.redis.connection.Client.assertManyCallsShareOneTimeout;
import static dev.larder.redis.connection.Client.assertRefused;
import static dev.larder.redis.connection.Client.assertUnavailable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.RedisSettings;
import dev.larder.RedisSettings.Credentials;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Relay;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.LogRecorder;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@NeedsRedis
class OutageTest {
    @AutoClose
    private final RedisProcess redis = RedisProcess.start();

    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private List<String> linesAboutTheServer() {
        return log.containing(":" + redis.port());
    }

    @Test
    void serverThatIsDownAtTheStartGetsAWarningAndIsConnectedLater() {
        redis.kill();
        try (Client client = new Client(redis.uri())) {
            assertThat(client.outagesBegun).hasValue(1);
            assertUnavailable(client.server::isCluster, "cannot connect");
            assertUnavailable(() -> client.get("a"), "cannot connect");

            redis.restart();
            client.awaitSet("a", "1");
            assertThat(client.server.isCluster()).isFalse();
            client.awaitOutagesEnded(1);
            assertThat(linesAboutTheServer()).hasSize(2);
        }
    }

    @Test
    void wrongPasswordThatShowsOnlyLaterIsLoggedToo() {
        redis.kill();
        try (Client client = new Client(redis.uri().replace("//", "//nobody:x@"))) {
            redis.restart();
            Eventually.passes(() -> assertUnavailable(() -> client.get("a"), "WRONGPASS"));
            Eventually.passes(() -> assertThat(log.containing("WRONGPASS")).hasSize(1));
            assertThat(linesAboutTheServer()).hasSize(2);
        }
    }

    @Test
    void frozenServerIsNoticedWithNoCallAndThenProbedByOneConnectionAtATime() {
        try (Client client = Client.impatient(redis.uri());
                Client withOtherSettings = Client.impatient(redis.uri())) {
            client.get("a");
            long connections = Long.parseLong(redis.info("total_connections_received"));
            long start = System.nanoTime();
            redis.freeze();

            Eventually.until(() -> client.lossesOfTrack.get() > 0 && withOtherSettings.outagesBegun.get() == 1);
            Threads.together(8, thread -> assertManyCallsShareOneTimeout(() -> client.set("a", "1"), "no answer"));
            redis.thaw();
            client.awaitSet("a", "2");
            withOtherSettings.awaitSet("a", "2");

            long timeouts = (System.nanoTime() - start) / Client.TIMEOUT.toNanos();
            assertThat(Long.parseLong(redis.info("total_connections_received")) - connections)
                    .isLessThanOrEqualTo(2 * (timeouts + 1) + 1);
            client.awaitOutagesEnded(1);
            withOtherSettings.awaitOutagesEnded(1);
            assertThat(client.outagesBegun).hasValue(1);
            assertThat(linesAboutTheServer()).hasSize(2);
        }
    }

    @Test
    void callsThatWerePipelinedToAFrozenServerShareOneTimeout() {
        try (Client client = Client.impatient(redis.uri())) {
            redis.freeze();
            Iterator<Call> calls = Stream.generate(() -> client.server.send(0, Request.of(CommandType.TIME)))
                    .limit(100)
                    .toList()
                    .iterator();

            assertManyCallsShareOneTimeout(() -> calls.next().await(), "once or not at all");
        }
    }

    @Test
    void cutConnectionIsNoOutage() {
        try (Client client = new Client(redis.uri())) {
            client.get("a");
            redis.call("CLIENT", "KILL", "TYPE", "normal");

            Eventually.until(() -> client.lossesOfTrack.get() > 0);
            client.awaitSet("a", "1");
            Eventually.until(() -> catchThrowable(() -> client.get("a")) == null);
            client.set("a", "2");
            Eventually.passes(() -> assertThat(client.changed).containsExactly(Client.key("a")));
            assertThat(client.outagesBegun).hasValue(0);
        }
    }

    @Test
    void busyScriptIsOneOutageThoughTheServerStillSaysHello() {
        redis.call("CONFIG", "SET", "busy-reply-threshold", 10);
        try (Client client = new Client(redis.uri())) {
            client.set("a", "1");
            CompletableFuture<Void> script = Threads.start(() -> redis.call("EVAL", "while true do end", 0));
            Eventually.passes(() -> assertUnavailable(() -> client.set("a", "1"), "BUSY"));
            Eventually.afterAtLeast(Duration.ofMillis(400));
            redis.call("SCRIPT", "KILL");
            script.join();

            client.awaitSet("a", "2");
            assertThat(client.outagesBegun).hasValue(1);
        }
    }

    @Test
    void serverWithRoomForOneOfTheTwoConnectionsIsOneOutage() {
        try (Client client = new Client(redis.uri())) {
            client.server
                    .call(0, Request.of(CommandType.CONFIG, "SET", "maxclients", "1"))
                    .orThrow();
            for (int i = 0; i < 10; i++) {
                assertUnavailable(() -> client.get("a"), "cannot connect");
                Eventually.afterAtLeast(Duration.ofMillis(50));
            }

            assertThat(client.outagesBegun).hasValue(1);
        }
    }

    @Test
    void serverThatTakesNoWritesIsUnavailableToThemAlone() {
        try (Client client = new Client(redis.uri())) {
            client.set("a", "1");
            redis.call("CONFIG", "SET", "min-replicas-to-write", 1);

            assertUnavailable(() -> client.set("a", "2"), "min-replicas-to-write");
            assertThat(client.get("a")).isEqualTo("1");
        }
    }

    @Test
    void refusedTrackingIsLoggedOnceAndReadsGoOn() {
        redis.call("ACL", "SETUSER", "default", "-client|tracking");
        try (Client client = new Client(redis.uri())) {
            client.get("a");
            client.get("a");

            assertThat(client.server.pushesChanges()).isFalse();
            assertThat(log.containing("CLIENT TRACKING")).hasSize(1);
        }
    }

    @Test
    void serverBeforeSevenIsRefusedByItsVersion() throws IOException {
        String version = Objects.toString(((List<?>) redis.call("HELLO")).get(3));
        try (Relay relay = new Relay(redis);
                RedisProcess withoutResp3 = RedisProcess.start("rename-command HELLO \"\"")) {
            relay.rewrite(version, "6" + version.substring(1));

            assertRefused(Nodes.settings(relay.uri()), "version 6.", "Redis 7 or later");
            assertRefused(Nodes.settings(withoutResp3.uri()), "Redis 7 or later");
        }
    }

    @Test
    void missingDatabaseIsRefused() {
        assertRefused(Nodes.settings(redis.uri() + "/99"), "database");
        assertThat(linesAboutTheServer()).isEmpty();
    }

    @Test
    void slowPreparationDoesNotCountAgainstTheTimeout() {
        RedisSettings settings = Nodes.settings(redis.uri())
                .withTimeout(Client.TIMEOUT)
                .withCredentials(() -> {
                    Eventually.afterAtLeast(Client.TIMEOUT.plusMillis(300));
                    return new Credentials(null, "any");
                });
        try (Client client = new Client(settings)) {
            client.set("a", "1");
            assertThat(client.outagesBegun).hasValue(0);
        }
    }

    @Test
    void rotatedCredentialsReachOpenConnectionsAndNewOnes() {
        redis.call("ACL", "SETUSER", "first", "on", ">one", "~*", "+@all");
        redis.call("ACL", "SETUSER", "second", "on", ">two", "~*", "+@all");
        AtomicReference<Credentials> current = new AtomicReference<>(new Credentials("first", "one"));
        try (Client client = new Client(Nodes.settings(redis.uri()).withCredentials(current::get))) {
            client.get("a");
            current.set(new Credentials("second", "two"));
            Eventually.until(() -> !redis.call("CLIENT", "LIST").toString().contains("user=first"));
            assertThat(client.lossesOfTrack).hasValue(0);

            redis.call("ACL", "SETUSER", "second", "resetpass", ">three");
            redis.call("CLIENT", "KILL", "USER", "second");
            Eventually.passes(() -> assertUnavailable(() -> client.set("a", "1"), "WRONGPASS"));
            current.set(new Credentials("second", "three"));
            client.awaitSet("a", "1");
        }
    }
}
