package dev.larder.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.internal.config.source.ConfigFile;
import dev.larder.testing.Task;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.CacheException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest extends Workspace {
    @ParameterizedTest
    @ValueSource(strings = {"a.conf", "a.xml"})
    void fileOverTheSizeLimitIsRefused(String name) {
        assertThatThrownBy(() -> load(name, " ".repeat(ConfigFile.MAX_BYTES + 1)))
                .hasMessageContainingAll(name, "1 MiB");
    }

    @Test
    void fileAtTheSizeLimitIsRead() {
        String text = ("#".repeat(1023) + "\n").repeat(1023) + "larder.caches.a {}" + " ".repeat(1006);

        assertThat(text).hasSize(ConfigFile.MAX_BYTES);
        assertThat(load("a.conf", text).declaredCaches()).containsExactly("a");
    }

    @Test
    void keysWrittenOnceInsideBracesMayFillTheFile() {
        assertThat(larder("caches {\n" + lines("c%d { expiry.policy = never }", 3_000) + "}")
                        .declaredCaches())
                .hasSize(3_000);
    }

    private static String lines(String format, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> format.formatted(i) + "\n")
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @ValueSource(ints = {65, 15_000})
    void deepNestingIsRefused(int depth) {
        for (String text : List.of(
                "a{".repeat(depth) + "}".repeat(depth),
                "a=" + "[".repeat(depth) + "]".repeat(depth),
                "a.".repeat(depth) + "a=1",
                "<config>".repeat(depth) + "</config>".repeat(depth))) {
            assertThatThrownBy(() -> load(text.startsWith("<") ? "deep.xml" : "deep.conf", text))
                    .isInstanceOf(CacheException.class)
                    .hasMessageContaining("64 levels");
        }
    }

    @Test
    void fileThatIncludesItselfIsRefused() {
        assertThatThrownBy(() -> load("a.conf", "include \"a.conf\"")).hasMessageContaining("includes itself");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "include \"@a.conf\"",
                "include url(\"@a.conf\")",
                "include \"jar:@a.jar!/a.conf\"",
                "<!DOCTYPE config SYSTEM '@a.dtd'><config/>",
                "<!DOCTYPE config [<!ENTITY e SYSTEM '@e'>]><config>&e;</config>",
                "<!DOCTYPE config [<!ENTITY % e SYSTEM '@e'> %e;]><config/>"
            })
    void whatWouldBeFetchedIsRefused(String text) throws IOException {
        try (Server server = new Server()) {
            assertThatThrownBy(
                            () -> load(text.startsWith("<") ? "a.xml" : "a.conf", text.replace("@", server.address())))
                    .hasMessageMatching(".*(no include over the network|no DTD).*");
            assertThat(server.requests).hasValue(0);
        }
    }

    @Test
    void schemaIsNotFetched() throws IOException {
        try (Server server = new Server()) {
            String text = sample("ehcache.xml").replace("absent.xsd", server.address() + "a.xsd");

            assertThat(load("a.xml", text).declaredCaches()).contains("plain");
            assertThat(server.requests).hasValue(0);
        }
    }

    @Test
    void urlThatTheManagerIsGivenIsFetchedAndItsPasswordIsNotShown() throws IOException {
        try (Server server = new Server()) {
            URI uri = URI.create(server.address().replace("//", "//user:hunter2@") + "a.conf?token=hunter2");

            assertThatThrownBy(() -> load(uri))
                    .hasMessageContaining("a.conf, line 1: larder.served")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void entityDeclarationsAreRefusedButAnEmptyDoctypeIsNot() {
        assertThatThrownBy(() -> load("a.xml", "<!DOCTYPE config [<!ENTITY e 'x'>]><config/>"))
                .hasMessageContaining("no DTD");
        assertThat(load("a.xml", "<!DOCTYPE xml><config><cache alias='a'/></config>")
                        .declaredCaches())
                .containsExactly("a");
    }

    /** Answers every request on the loopback interface with one line of HOCON. */
    private static final class Server implements AutoCloseable {
        final AtomicInteger requests = new AtomicInteger();
        private final ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));

        Server() throws IOException {
            Task.run(() -> {
                while (!socket.isClosed()) {
                    try (Socket client = socket.accept()) {
                        requests.incrementAndGet();
                        client.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\nlarder.served = true".getBytes(UTF_8));
                        client.shutdownOutput();
                        client.getInputStream().readAllBytes();
                    }
                }
            });
        }

        String address() {
            return "http://127.0.0.1:" + socket.getLocalPort() + "/";
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
