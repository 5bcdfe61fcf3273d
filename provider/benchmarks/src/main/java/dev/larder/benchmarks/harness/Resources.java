package dev.larder.benchmarks.harness;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What the workloads of one measuring JVM have set up. */
public final class Resources {
    private final Deque<AutoCloseable> open = new ArrayDeque<>();
    private final Map<Class<?>, Object> shared = new HashMap<>();

    /** Closes the resource after the last measurement, newest first. If that throws, the measurements are void. */
    public <T extends AutoCloseable> T closeLater(T resource) {
        open.push(resource);
        return resource;
    }

    /** The one instance of a type that the rows of this JVM have in common; see {@link Row#sharingJvm}. */
    public <T> T shared(Class<T> type, Supplier<? extends T> maker) {
        if (!shared.containsKey(type)) {
            shared.put(type, maker.get());
        }
        return type.cast(shared.get(type));
    }

    public void close() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }
}
