package dev.larder.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A real {@code redis-server} of a test's own, on a free loopback port. */
public final class RedisProcess implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private static final String PROGRAM = "redis-server";
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
    }

    private final int port = freePort();
    private final Path directory;
    private final List<String> command = new ArrayList<>();
    private Process process;

    private RedisProcess(List<String> settings, String... flags) {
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
        restart();
    }

    /** Starts a server that keeps nothing on disk, with these lines in its configuration. */
    public static RedisProcess start(String... settings) {
        return new RedisProcess(Stream.concat(Stream.of("save \"\"", "repl-diskless-sync-delay 0"), Stream.of(settings))
                .toList());
    }

    public static RedisProcess sentinel(String... settings) {
        return new RedisProcess(List.of(settings), "--sentinel");
    }

    static boolean isInstalled() {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(directory -> new File(directory, PROGRAM).canExecute());
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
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
        File log = directory.resolve("log").toFile();
        try {
            process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log)
                    .start();
            RUNNING.add(process);
            Eventually.until(() -> !process.isAlive() || answers());
            if (!process.isAlive()) {
                throw new IllegalStateException("redis-server ended: " + Files.readString(log.toPath()));
            }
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
        signal("-STOP");
    }

    public void thaw() {
        signal("-CONT");
    }

    private void signal(String name) {
        try {
            new ProcessBuilder("sh", "-c", "kill " + name + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a command past the code under test. Each char of a word or of the reply is one byte; errors are text. */
    public Object call(Object... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (Object word : words) {
            request.append('$')
                    .append(word.toString().length())
                    .append("\r\n")
                    .append(word)
                    .append("\r\n");
        }
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
            return readReply(new DataInputStream(new BufferedInputStream(socket.getInputStream())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> keys(String pattern) {
        return ((List<?>) call("KEYS", pattern)).stream().map(String::valueOf).toList();
    }

    /** The value of a field of {@code INFO}, or an empty text. */
    public String info(String field) {
        return call("INFO", "everything")
                .toString()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    private static Object readReply(DataInputStream input) throws IOException {
        int type = input.readByte();
        StringBuilder text = new StringBuilder();
        for (int next = input.readByte(); next != '\n'; next = input.readByte()) {
            text.append((char) next);
        }
        String line = text.toString().strip();
        if (type == ':') {
            return Long.parseLong(line);
        } else if (type != '$' && type != '*') {
            return line;
        }
        int length = Integer.parseInt(line);
        if (length < 0) {
            return null;
        } else if (type == '$') {
            return new String(input.readNBytes(length + 2), 0, length, ISO_8859_1);
        }
        List<Object> items = new ArrayList<>();
        while (items.size() < length) {
            items.add(readReply(input));
        }
        return items;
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
