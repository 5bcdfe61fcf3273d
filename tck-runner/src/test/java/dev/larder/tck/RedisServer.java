package dev.larder.tck;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.AssumptionViolatedException;
import org.junit.rules.ExternalResource;

/** A {@code redis-server} from the PATH, on a free loopback port. Without one the run is left out, unless required. */
final class RedisServer extends ExternalResource {
    private static final String HOST = "127.0.0.1";

    private Process process;
    private int port;

    String uri() {
        return "redis://" + HOST + ":" + port;
    }

    long keyCount() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write("DBSIZE\r\n".getBytes(US_ASCII));
            String reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII)).readLine();
            return Long.parseLong(reply.substring(1));
        }
    }

    @Override
    protected void before() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try {
            process = new ProcessBuilder("redis-server", "--bind", HOST, "--port", Integer.toString(port), "--save", "")
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            String reason = "The TCK on Redis needs redis-server 7 or later on the PATH."
                    + " Install it with 'apt-get install redis-server' or 'brew install redis'.";
            if (Boolean.getBoolean("redis.required")) {
                throw new IllegalStateException(reason, missing);
            }
            System.out.println("NOT RUN: " + reason);
            throw new AssumptionViolatedException(reason);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        StringBuilder log = new StringBuilder();
        if (process.inputReader()
                .lines()
                .noneMatch(line -> log.append(line).append('\n').indexOf("Ready to accept") >= 0)) {
            throw new IllegalStateException("redis-server ended:\n" + log);
        }
    }

    @Override
    protected void after() {
        process.destroyForcibly().onExit().join();
    }
}
