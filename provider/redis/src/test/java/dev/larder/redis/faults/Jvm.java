package dev.larder.redis.faults;

import dev.larder.launcher.Signals;
import dev.larder.redis.testing.Eventually;
import dev.larder.testing.ChildJvm;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Another JVM, which runs a {@link Workload} on each cache and takes orders through its standard input. */
final class Jvm implements AutoCloseable {
    enum Order {
        START,
        STOP,
        VALUES,
        HEARD
    }

    private final Process process;
    private final ObjectOutputStream orders;
    private ObjectInputStream answers;

    /** Starts it without waiting. Each cache has its URI, and its rows in a file of its name. */
    Jvm(Path directory, Map<String, String> uris, long seed) throws IOException {
        List<String> options = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx128m", "-XX:-UsePerfData");
        List<Object> arguments = new ArrayList<>(List.of(directory, seed));
        uris.forEach((cache, uri) -> arguments.addAll(List.of(cache, uri)));
        process = ChildJvm.builder(Jvm.class, options, arguments.toArray())
                .redirectError(ProcessBuilder.Redirect.appendTo(log(directory).toFile()))
                .start();
        orders = new ObjectOutputStream(process.getOutputStream());
    }

    static Path log(Path directory) {
        return directory.resolve("jvms.log");
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    synchronized <K> Map<K, Long> ask(Order order, String cache) {
        try {
            orders.writeObject(order);
            orders.writeObject(cache);
            orders.flush();
            if (answers == null) {
                answers = new ObjectInputStream(process.getInputStream());
            }
            return (Map<K, Long>) answers.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("The other JVM has failed; see its log", e);
        }
    }

    void freezeFor(Duration time) {
        Signals.freeze(process);
        Eventually.afterAtLeast(time);
        Signals.thaw(process);
    }

    /** As by {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** It ends with an exception when its input does, and so never outlives the test. */
    public static void main(String[] arguments) throws Exception {
        ObjectOutputStream answers = new ObjectOutputStream(System.out);
        System.setOut(System.err);
        Map<String, Workload> workloads = new HashMap<>();
        for (int i = 2; i < arguments.length; i += 2) {
            Rows rows = new Rows(Path.of(arguments[0], arguments[i]));
            workloads.put(
                    arguments[i], new Workload(arguments[i], arguments[i + 1], rows, Long.parseLong(arguments[1]) + i));
        }
        ObjectInputStream orders = new ObjectInputStream(System.in);
        while (true) {
            Order order = (Order) orders.readObject();
            Map<?, Long> answer = obey(order, workloads.get((String) orders.readObject()));
            answers.writeObject(answer == null ? null : new HashMap<>(answer));
            answers.reset();
            answers.flush();
        }
    }

    private static Map<?, Long> obey(Order order, Workload workload) {
        return switch (order) {
            case START -> {
                workload.start();
                yield null;
            }
            case STOP -> workload.stop();
            case VALUES -> workload.values();
            case HEARD -> workload.heard();
        };
    }
}
