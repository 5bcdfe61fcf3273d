package dev.larder.benchmarks.harness;

import dev.larder.benchmarks.harness.Results.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** One contender against the fastest of its rivals, line by line. Other contenders are shown but not compared. */
public record Comparison(Results results, String subject, List<String> rivals) {
    /** The geometric mean; NaN if there are no ratios or one is missing, so that a gap cannot flatter the mean. */
    public static double geometricMean(DoubleStream ratios) {
        return Math.exp(ratios.map(Math::log).average().orElse(Double.NaN));
    }

    public Optional<String> fastestRival(Line line) {
        return rivals.stream()
                .filter(rival -> results.get(line, rival).exists())
                .max(Comparator.comparingDouble(
                        rival -> results.get(line, rival).perSecond()));
    }

    /** How many times as fast as the fastest rival the subject is, or NaN. */
    public double ratio(Line line) {
        return fastestRival(line)
                .map(rival -> results.get(line, subject).perSecond()
                        / results.get(line, rival).perSecond())
                .orElse(Double.NaN);
    }

    public double geometricMean() {
        return geometricMean(results.lines().stream().mapToDouble(this::ratio));
    }

    public double lowestRatio() {
        return results.lines().stream().mapToDouble(this::ratio).min().orElse(Double.NaN);
    }

    /** Each contender's throughput, the ratio, and the subject's allocation and, where measured, latency. */
    public Table table(String id, String title) {
        boolean latency = results.lines().stream()
                .anyMatch(line -> !Double.isNaN(results.get(line, subject).tailNanos()));
        List<String> headings = new ArrayList<>(List.of("Work", "Threads"));
        headings.addAll(results.contenders());
        headings.addAll(List.of("Ratio", subject + " B/op"));
        if (latency) {
            headings.add(subject + " p99.9");
        }
        Table table = new Table(id, title, headings);
        for (Line line : results.lines()) {
            List<String> cells = new ArrayList<>(List.of(line.row(), Integer.toString(line.threads())));
            for (String contender : results.contenders()) {
                cells.add(Figures.number(results.get(line, contender).millionsPerSecond()));
            }
            Measurement own = results.get(line, subject);
            cells.addAll(List.of(Figures.ratio(ratio(line)), Figures.whole(own.bytes())));
            if (latency) {
                cells.add(Figures.time(own.tailNanos()));
            }
            table.add(cells);
        }
        return table.note("Million operations a second. The ratio is " + subject + " to "
                + (rivals.size() > 1 ? "the fastest of " : "") + String.join(", ", rivals) + ".");
    }
}
