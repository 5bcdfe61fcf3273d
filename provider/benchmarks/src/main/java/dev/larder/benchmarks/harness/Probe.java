package dev.larder.benchmarks.harness;

import java.util.List;
import java.util.Map;

/** A measurement that {@link Bench#probe} makes in a fresh JVM. Its class has a constructor that takes nothing. */
public interface Probe {
    /** Measures, and names each figure. */
    Map<String, Double> measure(List<String> arguments) throws Exception;
}
