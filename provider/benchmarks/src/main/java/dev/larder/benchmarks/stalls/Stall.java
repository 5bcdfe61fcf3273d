package dev.larder.benchmarks.stalls;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Measurement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How long single operations took while a large cache was busy with one cause of stalls.
 *
 * @param longestNanos of any operation
 * @param longestOwnNanos of any operation, less the time for which the JVM had stopped all threads
 * @param longestPauseNanos of those stops, which are mostly the collector's
 */
public record Stall(Measurement operations, double longestNanos, double longestOwnNanos, double longestPauseNanos) {
    public enum Cause {
        /** The cache is filled from empty. */
        GROWTH,
        /** New keys replace the whole content of a full cache. */
        EVICTION,
        /** As {@link #EVICTION}, under Larder's adaptive policy. */
        ADAPTIVE_EVICTION,
        /** Every entry of a full cache is read, newest first, then a new key is put, and then the same oldest first. */
        READING,
        /** The whole content of a full cache expires at one moment, and new keys arrive. */
        EXPIRY
    }

    public static Stall measure(Bench bench, Provider provider, Cause cause, int intendedEntries) {
        int entries = bench.options().entries(intendedEntries);
        try {
            Path log = Files.createTempFile("larder-safepoints", ".log");
            try {
                List<String> jvmOptions = new ArrayList<>(List.of(Bench.heap(entries > 1_000_000 ? 4_096 : 1_024)));
                jvmOptions.add(Pauses.logOption(log));
                jvmOptions.add("-D" + StallProbe.LOG + "=" + log);
                return from(bench.probe(
                        StallProbe.class, jvmOptions, provider.name(), cause.name(), Integer.toString(entries)));
            } finally {
                Files.delete(log);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Map<String, Double> figures() {
        Map<String, Double> figures = new HashMap<>(operations.figures(""));
        figures.putAll(Map.of("longest", longestNanos, "own", longestOwnNanos, "pause", longestPauseNanos));
        return figures;
    }

    private static Stall from(Map<String, Double> figures) {
        return new Stall(
                Measurement.from(figures, ""),
                figures.getOrDefault("longest", Double.NaN),
                figures.getOrDefault("own", Double.NaN),
                figures.getOrDefault("pause", Double.NaN));
    }
}
