package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.RedisSettings;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.ChildJvm;
import dev.larder.testing.MapSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.cache.Cache;
import javax.cache.integration.CacheWriter;
import org.junit.jupiter.api.Test;

/** Kills a JVM in the middle of every kind of call that leaves something on the server. */
class DyingNodeTest extends OnOwnServer {
    private static final String READY = "stuck";
    private static final String LONG_VALUE = "old".repeat(100);
    private static final List<String> WRITTEN = List.of("put", "remove", "invoke", "bulk1", "bulk2");

    /** Starts the calls, and waits to be killed once each is inside its writer, processor or loader. */
    static final class Node {
        private Node() {}

        @SuppressWarnings("FutureReturnValueIgnored") // The calls never end.
        public static void main(String[] arguments) throws InterruptedException {
            CountDownLatch stuck = new CountDownLatch(7);
            Runnable hang = () -> {
                stuck.countDown();
                new CompletableFuture<Void>().join();
            };
            MapSource<String, String> source = new MapSource<>();
            source.onLoad(loaded -> hang.run());
            CacheWriter<String, String> writer = new CacheWriter<>() {
                @Override
                public void write(Cache.Entry<? extends String, ? extends String> entry) {
                    hang.run();
                }

                @Override
                public void writeAll(Collection<Cache.Entry<? extends String, ? extends String>> entries) {
                    hang.run();
                }

                @Override
                public void delete(Object key) {
                    hang.run();
                }

                @Override
                public void deleteAll(Collection<?> keys) {
                    hang.run();
                }
            };
            RedisSettings settings = RedisSettings.of(arguments[0]).withTimeout(Duration.ofSeconds(5));
            Cache<String, String> cache = new Nodes()
                    .open(
                            arguments[1],
                            source.readAndWriteThrough(Nodes.eternal(settings)).setCacheWriterFactory(() -> writer));
            Eventually.recovers(() -> cache.containsKey("put"));
            List.<Runnable>of(
                            () -> cache.put("put", "new"),
                            () -> cache.put("created", "new"),
                            () -> cache.remove("remove"),
                            () -> cache.putAll(Map.of("bulk1", "new", "bulk2", "new")),
                            () -> cache.invoke("invoke", (entry, none) -> {
                                entry.setValue(entry.getValue() + "new");
                                return null;
                            }),
                            () -> cache.invoke("looked at", (entry, none) -> {
                                hang.run();
                                return null;
                            }),
                            () -> cache.get("loading"))
                    .forEach(Threads::start);
            if (stuck.await(60, TimeUnit.SECONDS)) {
                System.out.println(READY);
                Eventually.afterAtLeast(Duration.ofSeconds(30));
            }
        }
    }

    @Test
    void noOldValueOutlivesAWriterAndAnotherNodeTakesOverTheLoad() throws IOException {
        Cache<String, String> plain = node();
        Cache<String, String> withCopies = nodeWithLocalCache();
        MapSource<String, String> source = new MapSource<>();
        Cache<String, String> loading = nodes.open(source.readAndWriteThrough(configuration()));
        WRITTEN.forEach(key -> plain.put(key, LONG_VALUE));
        plain.put("looked at", LONG_VALUE);
        source.data().putAll(Map.of("loading", "row", "created", "row from before the writer"));
        List<CompletableFuture<Void>> reads = new ArrayList<>();

        Process node = ChildJvm.builder(Node.class, List.of("-XX:TieredStopAtLevel=1"), redis.uri(), nodes.cacheName())
                .redirectErrorStream(true)
                .start();
        try (BufferedReader output = node.inputReader()) {
            assertThat(output.lines().anyMatch(READY::equals)).isTrue();
            assertThat(withCopies.getAll(Set.copyOf(WRITTEN))).hasSameSizeAs(WRITTEN);
            reads.add(Threads.start(() -> loading.get("created")));
            Eventually.until(() -> source.loadedKeys().size() == 1);
            reads.add(Threads.start(() -> assertThat(loading.get("loading")).isEqualTo("row")));
        } finally {
            node.destroyForcibly().onExit().join();
        }

        reads.forEach(CompletableFuture::join);
        Eventually.passes(
                () -> assertThat(withCopies.getAll(Set.copyOf(WRITTEN))).isEmpty());
        assertThat(plain.get("created")).isNull();
        assertThat(plain.get("loading")).isEqualTo("row");
        assertThat(plain.getAndPut("looked at", "free")).isEqualTo(LONG_VALUE);
    }
}
