package dev.larder.benchmarks.caches;

import dev.larder.benchmarks.harness.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keys and values made beforehand, so that choosing one is a read from an array. */
public final class Inputs {
    /** The keys in a bulk call. */
    public static final int BATCH = 100;

    static final int VALUES = 32;
    private static final int BATCHES = 256;

    private final Object[] keys;
    private final Object[] values;

    Inputs(Object[] keys, Object[] values) {
        this.keys = keys;
        this.values = values;
    }

    public Object key(int step) {
        return keys[step & (Operation.STEPS - 1)];
    }

    public Object value(int step) {
        return values[step & (VALUES - 1)];
    }

    /** Sets of {@link #BATCH} keys. Their count is a power of two. */
    public List<Set<Object>> batches() {
        return IntStream.range(0, BATCHES)
                .mapToObj(batch -> IntStream.iterate(batch * 4 * BATCH, step -> step + 1)
                        .limit(Operation.STEPS)
                        .mapToObj(this::key)
                        .distinct()
                        .limit(BATCH)
                        .collect(Collectors.toSet()))
                .toList();
    }

    /** The same pattern of requests, for String keys that are in no cache. */
    public Inputs absent() {
        Map<Object, Object> absent = new HashMap<>();
        return new Inputs(
                Stream.of(keys)
                        .map(key -> absent.computeIfAbsent(key, present -> "no " + present))
                        .toArray(),
                values);
    }

    /** The {@link #batches}, with a value for each key. */
    public List<Map<Object, Object>> entryBatches() {
        return batches().stream()
                .<Map<Object, Object>>map(batch ->
                        batch.stream().collect(Collectors.toMap(key -> key, key -> value(key.hashCode()))))
                .toList();
    }

    /** One of some inputs whose count is a power of two. */
    public static <T> T pick(List<T> inputs, int step) {
        return inputs.get(step & (inputs.size() - 1));
    }
}
