package dev.larder.benchmarks.harness;

import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.infra.ThreadParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * The one JMH benchmark, which runs any row. A JVM sees one kind of {@link Operation} unless its rows share it, so the
 * JIT inlines the call, and the harness costs an increment and a type check.
 */
@State(Scope.Thread)
public class Timed {
    static final Resources RESOURCES = new Resources();
    private static final Map<String, Operation> PREPARED = new HashMap<>();
    private static final Histogram LATENCIES = new Histogram(2);

    @Param("")
    public String suite = "";

    @Param("")
    public String row = "";

    @Param("")
    public String contender = "";

    private Operation operation = step -> null;
    private int step;

    /** Every other thread goes backwards, or one would catch up with the next and live off what that had loaded. */
    private int direction;

    /** Runs the untimed part of an {@link Operation.AfterReset}. */
    @State(Scope.Thread)
    public static class Reset {
        @Setup(Level.Invocation)
        public void reset(Timed timed) {
            ((Operation.AfterReset) timed.operation).reset().run();
        }
    }

    /** One thread's latencies. JMH's own sampling keeps too few of a short iteration for a 99.9th percentile. */
    @State(Scope.Thread)
    public static class Latencies {
        private final Histogram histogram = new Histogram(2);

        @TearDown(Level.Iteration)
        public void collect(IterationParams iteration) {
            if (iteration.getType() == IterationType.MEASUREMENT) {
                synchronized (LATENCIES) {
                    LATENCIES.add(histogram);
                }
            }
            histogram.reset();
        }
    }

    static Row find(String suite, String name) throws ReflectiveOperationException {
        return Suites.create(suite).rows().stream()
                .filter(row -> row.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** A JVM prepares a row once, however many threads and JMH runs then use it. */
    static synchronized Operation prepare(String suite, String row, String contender) throws Exception {
        Operation operation = PREPARED.get(row);
        if (operation == null) {
            operation = find(suite, row).workload(contender).prepare(RESOURCES);
            if (PREPARED.isEmpty()) {
                // A cache in service is old, and what is old pays the collector's write barrier.
                System.gc();
            }
            PREPARED.put(row, operation);
        }
        return operation;
    }

    static double takeTailNanos() {
        synchronized (LATENCIES) {
            long tail = LATENCIES.getValueAtPercentile(99.9);
            LATENCIES.reset();
            return (double) tail;
        }
    }

    @Setup(Level.Trial)
    public void start(ThreadParams thread) throws Exception {
        operation = prepare(suite, row, contender);
        direction = thread.getThreadIndex() % 2 == 0 ? 1 : -1;
        step = thread.getThreadIndex() * (Operation.STEPS / thread.getThreadCount() - 101);
    }

    @Benchmark
    public @Nullable Object throughput() throws Exception {
        step = (step + direction) & Integer.MAX_VALUE;
        return operation.run(step);
    }

    @Benchmark
    public @Nullable Object throughputAfterReset(Reset reset) throws Exception {
        return throughput();
    }

    @Benchmark
    public @Nullable Object latency(Latencies latencies) throws Exception {
        long start = System.nanoTime();
        Object result = throughput();
        latencies.histogram.recordValue(System.nanoTime() - start);
        return result;
    }

    @Benchmark
    public @Nullable Object latencyAfterReset(Latencies latencies, Reset reset) throws Exception {
        return latency(latencies);
    }
}
