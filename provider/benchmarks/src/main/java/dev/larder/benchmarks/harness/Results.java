package dev.larder.benchmarks.harness;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Measurements by row, thread count and contender, in the order in which they were added. */
public final class Results {
    /** A line of a table. */
    public record Line(String row, int threads) {}

    private final Map<Line, Map<String, Measurement>> lines = new LinkedHashMap<>();

    public void add(Line line, String contender, Measurement measurement) {
        lines.computeIfAbsent(line, absent -> new LinkedHashMap<>()).put(contender, measurement);
    }

    /** The measurement, or {@link Measurement#NONE} if it was not chosen or failed. */
    public Measurement get(Line line, String contender) {
        return lines.getOrDefault(line, Map.of()).getOrDefault(contender, Measurement.NONE);
    }

    /** Some of the lines, with some of the contenders. */
    public Results select(Predicate<Line> chosen, List<String> shown) {
        Results selected = new Results();
        lines.forEach((line, measurements) -> shown.stream()
                .filter(contender -> chosen.test(line) && measurements.containsKey(contender))
                .forEach(contender -> selected.add(line, contender, get(line, contender))));
        return selected;
    }

    public List<Line> lines() {
        return List.copyOf(lines.keySet());
    }

    public List<String> contenders() {
        return lines.values().stream()
                .flatMap(line -> line.keySet().stream())
                .distinct()
                .toList();
    }
}
