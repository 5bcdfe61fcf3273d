package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.RedisSettings;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Calls a {@link Server} as a store would, and counts what it is told. */
final class Client implements Watcher, AutoCloseable {
    /** Ample for a healthy call on a loaded machine, and short enough to wait for. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    final Server server;
    final AtomicInteger outagesBegun = new AtomicInteger();
    final AtomicInteger outagesEnded = new AtomicInteger();
    final AtomicInteger lossesOfTrack = new AtomicInteger();
    final List<String> changed = new CopyOnWriteArrayList<>();

    Client(String uri) {
        this(Nodes.settings(uri));
    }

    Client(RedisSettings settings) {
        server = Servers.acquire(settings);
        server.addWatcher(this);
    }

    static Client impatient(String uri) {
        return new Client(Nodes.settings(uri).withTimeout(TIMEOUT));
    }

    static String key(Object tag) {
        return "larder:{" + tag + "}:key";
    }

    static int slot(Object tag) {
        return Server.slotOf(key(tag).getBytes(UTF_8));
    }

    void set(Object tag, String value) {
        server.call(slot(tag), Request.of(CommandType.SET, key(tag), value)).orThrow();
    }

    /** A tracked read. */
    String get(Object tag) {
        Reply reply = server.call(
                        slot(tag), Request.of(CommandType.MGET, key(tag)).tracked())
                .orThrow();
        return reply.bytesOrNull(0) == null ? null : reply.text(0);
    }

    /** Sets a value as soon as the server takes it. */
    void awaitSet(Object tag, String value) {
        Eventually.until(() -> catchThrowable(() -> set(tag, value)) == null);
    }

    /** A call may succeed just before the end of an outage is logged, and a watcher hears of it after the log. */
    void awaitOutagesEnded(int count) {
        Eventually.passes(() -> assertThat(outagesEnded).hasValue(count));
    }

    static void assertUnavailable(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).hasMessageContainingAll(words).matches(e -> ((StoreException) e).isUnavailable());
    }

    static void assertRefused(RedisSettings settings, String... words) {
        assertThatThrownBy(() -> new Client(settings).close())
                .hasMessageContainingAll(words)
                .matches(e -> !((StoreException) e).isUnavailable());
    }

    /** Had each of them waited for a timeout, they would take minutes. */
    static void assertManyCallsShareOneTimeout(ThrowingCallable call, String... words) {
        long start = System.nanoTime();
        for (int i = 0; i < 100; i++) {
            assertUnavailable(call, words);
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(TIMEOUT.multipliedBy(10));
    }

    @Override
    public void changed(byte[] key) {
        changed.add(new String(key, UTF_8));
    }

    @Override
    public void lostTrack() {
        lossesOfTrack.incrementAndGet();
    }

    @Override
    public void outageBegan() {
        outagesBegun.incrementAndGet();
    }

    @Override
    public void outageEnded() {
        outagesEnded.incrementAndGet();
    }

    @Override
    public void close() {
        Servers.release(server);
    }
}
