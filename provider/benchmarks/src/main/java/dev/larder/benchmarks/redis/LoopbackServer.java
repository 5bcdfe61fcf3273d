package dev.larder.benchmarks.redis;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A {@code redis-server} from the PATH that keeps nothing on disk, on a free loopback port. */
record LoopbackServer(Process process, String uri) implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    static LoopbackServer start() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process process = new ProcessBuilder("redis-server", "--bind", HOST, "--port", "" + port, "--save", "").start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        BufferedReader log = process.inputReader();
        if (log.lines().noneMatch(line -> line.contains("Ready to accept connections"))) {
            throw new IOException("redis-server ended before it was ready");
        }
        return new LoopbackServer(process, "redis://" + HOST + ":" + port);
    }

    @Override
    public void close() {
        process.destroy();
    }
}
