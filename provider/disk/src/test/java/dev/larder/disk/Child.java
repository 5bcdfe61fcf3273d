package dev.larder.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/** A JVM that a test talks to in lines. */
final class Child implements AutoCloseable {
    final Process process;
    final BufferedReader out;
    private final PrintStream in;

    /** The wrapper is a command that executes the JVM in its own process, or nothing. */
    Child(List<String> wrapper, Class<?> main, Object... arguments) throws IOException {
        List<String> options = List.of("-Xmx64m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");
        ProcessBuilder builder = ChildJvm.builder(main, options, arguments);
        builder.command().addAll(0, wrapper);
        process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        out = process.inputReader(UTF_8);
        in = new PrintStream(process.getOutputStream(), true, UTF_8);
    }

    String ask(String line) throws IOException {
        in.println(line);
        return out.readLine();
    }

    /** Sends SIGKILL, and leaves what the child has printed to be read. */
    void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
        process.destroy();
    }
}
