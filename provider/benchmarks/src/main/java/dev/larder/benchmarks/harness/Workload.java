package dev.larder.benchmarks.harness;

/** One contender's way of doing a row. */
@FunctionalInterface
public interface Workload {
    /** Sets up, untimed and once for all thread counts, in the measuring JVM. */
    Operation prepare(Resources resources) throws Exception;
}
