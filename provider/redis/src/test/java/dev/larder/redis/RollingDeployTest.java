package dev.larder.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.MapSource;
import dev.larder.testing.RecordingListener;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.cache.Cache;
import org.junit.jupiter.api.Test;

/** A node of this release beside the first release's own scripts, which {@code format-1} has unchanged. */
class RollingDeployTest extends OnOwnServer {
    private static final long TOKEN = 1L << 52;
    private static final long SET = 1;
    private static final long FOREVER = -2;
    private static final String LONG_VALUE = "v".repeat(1000);

    private Object runReleased(List<String> parts, String key, String payload, long... arguments) {
        StringBuilder script = new StringBuilder("#!lua\n");
        for (String part : parts) {
            try (InputStream input = getClass().getResourceAsStream("format-1/" + part + ".lua")) {
                script.append(new String(input.readAllBytes(), UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        byte[] packed = new byte[1 + arguments.length * Long.BYTES];
        ByteBuffer.wrap(packed).put((byte) 0).asLongBuffer().put(arguments);
        return redis.call(
                "EVAL",
                script,
                4,
                named("state"),
                named("deadlines"),
                named("events"),
                named(":s" + key),
                new String(packed, ISO_8859_1),
                payload);
    }

    private boolean releasedHold(String key) {
        return ((List<?>) runReleased(List.of("state", "record", "hold"), key, "", TOKEN, HOUR.toNanos() / 1000)).size()
                > 2;
    }

    private void releasedPut(String key, String payload, long token) {
        runReleased(
                List.of("state", "plain-commit", "record", "commit"),
                key,
                payload,
                1,
                token,
                SET,
                FOREVER,
                0,
                0,
                0,
                -1,
                0);
    }

    @Test
    void eachReleaseWaitsForTheOthersHold() {
        Cache<String, Integer> cache = node();
        cache.put("n", 1);
        Counters.increment(cache, "n", () -> assertThat(releasedHold("n")).isFalse());

        assertThat(releasedHold("n")).isTrue();
        long scripts = redis.calls("evalsha");
        CompletableFuture<Void> waiting = Threads.start(() -> Counters.increment(cache, "n"));
        Eventually.until(() -> redis.calls("evalsha") > scripts + 10);
        releasedPut("n", "i10", TOKEN);

        waiting.join();
        assertThat(cache.get("n")).isEqualTo(11);
    }

    @Test
    void processorOnALongValueFailsRatherThanUndoAReleasedNodesWrite() {
        Cache<String, String> cache = node();
        cache.put("a", LONG_VALUE);

        assertThatThrownBy(() -> cache.invoke("a", (entry, arguments) -> {
                    releasedPut("a", "sreleased", 0);
                    entry.setValue(entry.getValue() + "!");
                    return null;
                }))
                .hasStackTraceContaining("Nothing was changed");
        assertThat(cache.get("a")).isEqualTo("released");

        cache.put("a", LONG_VALUE);
        assertThat(cache.<Boolean>invoke("a", (entry, arguments) -> releasedHold("a")))
                .isFalse();
    }

    @Test
    void releasedNodesWriteOutdatesALoadAndReachesListeners() {
        MapSource<String, Integer> source = new MapSource<>();
        Cache<String, Integer> cache = nodes.open(source.readAndWriteThrough(configuration()));
        List<String> heard = RecordingListener.listenTo(cache);
        source.data().put("a", 1);
        source.onLoad(loaded -> releasedPut("a", "i2", 0));

        cache.get("a");

        assertThat(cache.get("a")).isEqualTo(2);
        Eventually.passes(() -> assertThat(heard).containsExactly("CREATED a=2"));
    }
}
