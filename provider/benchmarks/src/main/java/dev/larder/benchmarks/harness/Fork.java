package dev.larder.benchmarks.harness;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Both ends of a measuring JVM: it runs one {@link Probe}, and leaves the figures in a file. */
public final class Fork {
    private Fork() {}

    /** Takes the file, the probe's class and the probe's arguments. */
    public static void main(String[] arguments) {
        ProcessHandle.current().parent().ifPresent(Fork::endWith);
        int status = 1;
        try (Writer file = Files.newBufferedWriter(Path.of(arguments[0]))) {
            Constructor<? extends Probe> probe =
                    Class.forName(arguments[1]).asSubclass(Probe.class).getDeclaredConstructor();
            probe.setAccessible(true);
            Properties figures = new Properties();
            probe.newInstance()
                    .measure(List.of(arguments).subList(2, arguments.length))
                    .forEach((name, figure) -> figures.setProperty(name, figure.toString()));
            figures.store(file, null);
            status = 0;
        } catch (Throwable failure) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
        // Some contenders leave threads behind that would keep the JVM alive.
        System.exit(status);
    }

    static Map<String, Double> read(Path file) throws IOException {
        Properties figures = new Properties();
        try (Reader reader = Files.newBufferedReader(file)) {
            figures.load(reader);
        }
        Map<String, Double> parsed = new HashMap<>();
        figures.stringPropertyNames().forEach(name -> parsed.put(name, Double.valueOf(figures.getProperty(name))));
        return parsed;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a halt.
    private static void endWith(ProcessHandle parent) {
        parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1));
    }
}
