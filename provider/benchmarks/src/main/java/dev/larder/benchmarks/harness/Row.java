package dev.larder.benchmarks.harness;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One piece of work and the contenders that do it, each in a JVM of its own. The setters change this row. */
public final class Row {
    private final String name;
    final Map<String, Workload> workloads = new LinkedHashMap<>();
    List<Integer> threads = List.of(1);
    List<String> jvmOptions = List.of();
    List<String> rivals = List.of();
    List<String> onlyShown = List.of();
    String jvm;
    double pace = 1;
    int extraWarmups;
    boolean latency;

    private Row(String name) {
        this.name = name;
        this.jvm = name;
    }

    public static Row named(String name) {
        return new Row(name);
    }

    public String name() {
        return name;
    }

    public boolean has(String contender) {
        return workloads.containsKey(contender);
    }

    Workload workload(String contender) {
        return Objects.requireNonNull(workloads.get(contender), contender);
    }

    /** Adds a contender, which is a column of the table. {@code --providers} matches any part of its name. */
    public Row with(String contender, Workload workload) {
        workloads.put(contender, workload);
        return this;
    }

    /** The thread counts, which are measured in this order in one JVM. The default is one thread. */
    public Row threads(int... counts) {
        threads = Arrays.stream(counts).boxed().toList();
        return this;
    }

    /** Options for the measuring JVMs, such as {@link Bench#heap} or system properties. */
    public Row jvmOptions(String... options) {
        jvmOptions = List.of(options);
        return this;
    }

    /**
     * Measures a contender's rows of one group in one JVM, with the options of the first. Calls from the harness then
     * cost a few nanoseconds more, so this is for slow operations and costly set-ups.
     */
    public Row sharingJvm(String group) {
        jvm = group;
        return this;
    }

    /**
     * Saves JVMs that would decide nothing. Only the fastest of the rivals counts, so one that is far behind another in
     * its first JVM gets no second; nor do those that are only shown.
     */
    public Row comparedWith(List<String> fastestOf, List<String> shown) {
        rivals = fastestOf;
        onlyShown = shown;
        return this;
    }

    /** Multiplies the length of an iteration. */
    public Row pace(double factor) {
        pace = factor;
        return this;
    }

    /** Adds warm-up iterations, for work that runs much code. */
    public Row extraWarmups(int iterations) {
        extraWarmups = iterations;
        return this;
    }

    /** Also measures the 99.9th percentile of latency, after the throughput. */
    public Row withLatency() {
        latency = true;
        return this;
    }
}
