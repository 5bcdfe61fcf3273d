package dev.larder.launcher;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code redis-server} from the PATH, on a free loopback port. It ends when it is closed, or else with this JVM. */
public final class RedisProcess implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final String PROGRAM = "redis-server";
    private static final String MISSING = " needs redis-server 7 or later on the PATH. Install it with"
            + " 'apt-get install redis-server' or 'brew install redis'.";
    private static final Duration LONGEST_START = Duration.ofSeconds(40);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();
    private static final int MOST_RECENT_PORTS = 64;
    private static final Deque<Integer> RECENT_PORTS = new ArrayDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final int port = freePort();
    private final Path directory;
    private final List<String> command = new ArrayList<>();
    private Process process;

    private RedisProcess(List<String> settings, String... flags) {
        if (!isInstalled()) {
            throw new IllegalStateException("This program" + MISSING);
        }
        try {
            directory = Files.createTempDirectory("larder-redis");
            List<String> lines = new ArrayList<>(List.of("bind " + HOST, "port " + port));
            lines.addAll(settings);
            command.addAll(List.of(
                    PROGRAM, Files.write(directory.resolve("redis.conf"), lines).toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        command.addAll(List.of(flags));
        process = launch();
    }

    /** Starts a server that keeps nothing on disk, with these lines in its configuration. */
    public static RedisProcess start(String... settings) {
        return new RedisProcess(Stream.concat(Stream.of("save \"\"", "repl-diskless-sync-delay 0"), Stream.of(settings))
                .toList());
    }

    public static RedisProcess sentinel(String... settings) {
        return new RedisProcess(List.of(settings), "--sentinel");
    }

    /**
     * Why a test cannot run, which is also printed, or nothing if there is a server to start. With the system property
     * {@code redis.required}, a missing server is a failure instead.
     */
    public static Optional<String> reasonToSkip(Class<?> test) {
        if (isInstalled()) {
            return Optional.empty();
        }
        String reason = test.getSimpleName() + MISSING;
        if (Boolean.getBoolean("redis.required")) {
            throw new IllegalStateException(reason);
        }
        System.out.println("NOT RUN: " + reason);
        return Optional.of(reason);
    }

    private static boolean isInstalled() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(directory -> new File(directory, PROGRAM).canExecute());
    }

    /** A port that is free now, and that was not among the last ones given: their servers may be about to start. */
    public static synchronized int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = socket.getLocalPort();
            if (RECENT_PORTS.contains(port)) {
                return freePort();
            }
            RECENT_PORTS.addFirst(port);
            if (RECENT_PORTS.size() > MOST_RECENT_PORTS) {
                RECENT_PORTS.removeLast();
            }
            return port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public String uri() {
        return "redis://" + HOST + ":" + port;
    }

    /** Starts the server, empty, on the same port. */
    public void restart() {
        process = launch();
    }

    private Process launch() {
        Path log = directory.resolve("log");
        try {
            Process started = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            RUNNING.add(started);
            long since = System.nanoTime();
            while (!answers()) {
                if (!started.isAlive() || System.nanoTime() - since > LONGEST_START.toNanos()) {
                    throw new IllegalStateException("redis-server did not start: " + Files.readString(log));
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
            return started;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean answers() {
        try {
            return call("PING") != null;
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
        RUNNING.remove(process);
    }

    /** Stops the process where it is: its sockets stay open, and nothing answers. */
    public void freeze() {
        Signals.freeze(process);
    }

    public void thaw() {
        Signals.thaw(process);
    }

    /** Runs a command past the code under test. Each char of a word or of the reply is one byte; errors are text. */
    public @Nullable Object call(Object... words) {
        try {
            return Protocol.call(port, words);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> keys(String pattern) {
        return ((List<?>) requireNonNull(call("KEYS", pattern)))
                .stream().map(String::valueOf).toList();
    }

    /** The value of a field of {@code INFO}, or an empty text. */
    public String info(String field) {
        return requireNonNull(call("INFO", "everything"))
                .toString()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** How often the server has run this command, in scripts too, since {@code CONFIG RESETSTAT}. */
    public long calls(String name) {
        String statistics = info("cmdstat_" + name);
        return statistics.isEmpty() ? 0 : Long.parseLong(statistics.split("[=,]", -1)[1]);
    }

    @Override
    public void close() {
        kill();
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
