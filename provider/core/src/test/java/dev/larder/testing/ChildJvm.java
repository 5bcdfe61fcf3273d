package dev.larder.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs a main class in a JVM of its own, for tests of the heap, of threads and of exit. */
public final class ChildJvm {
    private ChildJvm() {}

    /** For a JVM of this one's JDK and class path that the caller starts and ends itself. */
    public static ProcessBuilder builder(Class<?> main, List<String> options, Object... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Stream.of(arguments).map(Object::toString).forEach(command::add);
        return new ProcessBuilder(command);
    }

    /** Returns what the program printed, and fails unless it ended by itself with status zero. */
    public static String run(Class<?> main, List<String> options, String... arguments)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile("larder-child", ".log");
        Process child = builder(main, options, (Object[]) arguments)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = child.waitFor(3, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertThat(ended).as("The JVM ends by itself:%n%s", output).isTrue();
            assertThat(child.exitValue()).as("Exit status:%n%s", output).isZero();
            return output;
        } finally {
            child.destroyForcibly();
            Files.delete(log);
        }
    }
}
