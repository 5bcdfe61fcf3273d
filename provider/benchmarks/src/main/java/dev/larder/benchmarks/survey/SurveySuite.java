package dev.larder.benchmarks.survey;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Values;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Measurement;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import dev.larder.benchmarks.stalls.Stall;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Varies one thing at a time around a base case, and ranks the rows with Larder's worst first. */
public final class SurveySuite implements Suite {
    static final int BASE_ENTRIES = 100_000;

    private static final String LARDER = Provider.LARDER.label();
    private static final String MASS_EXPIRY = Variations.EXPIRING + ": a million expire together";
    private static final String LARGEST = "benchmarks.largest";
    private static final double PACE = 0.75;
    private static final double LEAST_RATIO = 0.9;

    @Override
    public List<Row> rows() {
        return rows(Integer.getInteger(LARGEST, Integer.MAX_VALUE));
    }

    private static List<Row> rows(int largest) {
        Scenario base = Scenario.of(BASE_ENTRIES);
        return Stream.of(CacheOperations.rows(base), Variations.rows(base), Sizes.rows(largest))
                .flatMap(List::stream)
                .map(row -> row.withLatency().pace(PACE))
                .toList();
    }

    @Override
    public void run(Bench bench) {
        int largest = bench.options().entries(Integer.MAX_VALUE);
        Results results = bench.time(rows(largest), "-D" + LARGEST + "=" + largest);
        for (Provider provider : Provider.values()) {
            if (bench.options().choosesRow(MASS_EXPIRY) && bench.options().choosesContender(provider.label())) {
                Stall stall = Stall.measure(bench, provider, Stall.Cause.EXPIRY, 1_000_000);
                results.add(new Line(MASS_EXPIRY, 1), provider.label(), stall.operations());
            }
        }
        Comparison fastest = new Comparison(results, LARDER, Provider.peerLabels());
        List<Line> ranked = results.lines().stream()
                .sorted(Comparator.comparingDouble(fastest::ratio))
                .toList();
        double mean = fastest.geometricMean();
        double meanOfAlike = Comparison.geometricMean(
                ranked.stream().mapToDouble(line -> alike(results, line).ratio(line)));
        double lowestOfAlike = ranked.stream()
                .mapToDouble(line -> alike(results, line).ratio(line))
                .min()
                .orElse(Double.NaN);
        Map<Boolean, List<Line>> loses =
                ranked.stream().collect(Collectors.partitioningBy(line -> fastest.ratio(line) < 1));
        long behindAlike = ranked.stream()
                .filter(line -> alike(results, line).ratio(line) < 1)
                .count();
        List<Line> lost = loses.getOrDefault(true, List.of());
        bench.report(Sizes.growth(results));
        bench.report(
                lost.isEmpty()
                        ? new Table("losses", "Where Larder loses", List.of("Work")).add(List.of("none"))
                        : table("losses", "Where Larder loses", fastest, lost));
        bench.report(table("survey", "Where Larder is level or ahead", fastest, loses.getOrDefault(false, List.of())));
        bench.report(new Table(
                        "survey-summary",
                        "Every operation and input",
                        List.of("Compared with", "Lines", "Behind", "Geometric mean", "Lowest", "None a tenth behind"))
                .add(summary("The fastest peer", ranked.size(), lost.size(), mean, fastest.lowestRatio()))
                .add(summary(
                        "The fastest with the same guarantee", ranked.size(), behindAlike, meanOfAlike, lowestOfAlike))
                .note("Larder has its adaptive policy on the rows that are a get or put."));
    }

    private static List<String> summary(String rival, int lines, long behind, double mean, double lowest) {
        return List.of(
                rival,
                Integer.toString(lines),
                Long.toString(behind),
                Figures.ratio(mean),
                Figures.ratio(lowest),
                Figures.atLeast(lowest, LEAST_RATIO));
    }

    /** Against the peers that give Larder's guarantee. With expiry and with lists by value, cache2k does not. */
    private static Comparison alike(Results results, Line line) {
        boolean withoutCache2k =
                line.row().startsWith(Variations.EXPIRING) || line.row().startsWith(Values.RECORDS.label());
        return new Comparison(
                results,
                LARDER,
                withoutCache2k ? List.of(Provider.CAFFEINE.label(), Provider.EHCACHE.label()) : Provider.peerLabels());
    }

    private static Table table(String id, String title, Comparison fastest, List<Line> lines) {
        Results results = fastest.results();
        List<String> headings = new ArrayList<>(List.of("Work", "Threads"));
        Stream.of(Provider.values()).forEach(provider -> headings.add(provider.label()));
        headings.addAll(List.of("Ratio", "p99.9", "Peer's p99.9", "B/op", "Peer's B/op"));
        Table table = new Table(id, title, headings);
        for (Line line : lines) {
            Comparison alike = alike(results, line);
            List<String> cells = new ArrayList<>(List.of(line.row(), Integer.toString(line.threads())));
            for (Provider provider : Provider.values()) {
                boolean weaker = provider != Provider.LARDER && !alike.rivals().contains(provider.label());
                cells.add(Figures.number(results.get(line, provider.label()).millionsPerSecond())
                        + (weaker ? " (w)" : ""));
            }
            boolean differs = !fastest.fastestRival(line).equals(alike.fastestRival(line));
            Measurement own = results.get(line, LARDER);
            Measurement peer = fastest.fastestRival(line)
                    .map(rival -> results.get(line, rival))
                    .orElse(Measurement.NONE);
            cells.addAll(List.of(
                    Figures.ratio(fastest.ratio(line)) + (differs ? " (" + Figures.ratio(alike.ratio(line)) + ")" : ""),
                    Figures.time(own.tailNanos()),
                    Figures.time(peer.tailNanos()),
                    Figures.whole(own.bytes()),
                    Figures.whole(peer.bytes())));
            table.add(cells);
        }
        return table.note("Million operations a second. The ratio and the peer's columns are for the fastest peer.")
                .note(
                        "(w) marks a weaker guarantee: it may return an expired entry, or it copies a list without its elements."
                                + " A ratio in brackets leaves that peer out.");
    }
}
