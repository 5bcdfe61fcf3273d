package dev.larder.benchmarks.core;

import static dev.larder.benchmarks.caches.Provider.CACHE2K;
import static dev.larder.benchmarks.caches.Provider.CAFFEINE;
import static dev.larder.benchmarks.caches.Provider.EHCACHE;
import static dev.larder.benchmarks.caches.Provider.LARDER;

import dev.larder.Expiry;
import dev.larder.Ticker;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Listening;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Values;
import dev.larder.benchmarks.caches.Work;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Chart;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The four groups of work that have a target for speed, on one and two threads. */
public final class CoreSuite implements Suite {
    private static final Duration LIFETIME = Duration.ofMinutes(10);
    private static final Scenario BASE = Scenario.of(50_000);
    private static final int TIMES_KEYS_WHEN_EVICTING = 10;

    /** The target is for the geometric mean, and no line may be slower than the rivals. */
    private record Group(String id, String title, List<String> rivals, double target, List<Row> rows) {
        Group {
            rows.forEach(row -> row.threads(1, 2));
        }
    }

    @Override
    public List<Row> rows() {
        return groups().stream().flatMap(group -> group.rows().stream()).toList();
    }

    @Override
    public void run(Bench bench) {
        Table targets = new Table(
                "targets",
                "Speed against the targets",
                List.of("Work", "Compared with", "Lines", "Geometric mean", "Lowest", "Target", "Result"));
        List<Chart.Bar> bars = new ArrayList<>();
        for (Group group : groups()) {
            Comparison comparison = new Comparison(bench.time(group.rows()), LARDER.label(), group.rivals());
            List<Line> lines = comparison.results().lines();
            if (lines.isEmpty()) {
                continue;
            }
            double mean = comparison.geometricMean();
            double lowest = comparison.lowestRatio();
            bench.report(
                    comparison.table(group.id(), group.title()).note("Geometric mean: " + Figures.ratio(mean) + "."));
            targets.add(List.of(
                    group.title(),
                    String.join(", ", group.rivals()),
                    lines.size() + " of " + 2 * group.rows().size(),
                    Figures.ratio(mean),
                    Figures.ratio(lowest),
                    Figures.ratio(group.target()),
                    Figures.atLeast(Math.min(mean / group.target(), lowest), 1)));
            lines.forEach(line -> bars.add(new Chart.Bar(
                    line.row() + ", " + line.threads() + (line.threads() == 1 ? " thread" : " threads"),
                    comparison.ratio(line))));
        }
        bench.report(targets.note("A target is met if the geometric mean reaches it and no line is under 1x."));
        bench.report(new Chart("Larder's throughput, as a multiple of the fastest comparable peer's", bars));
    }

    private static List<Group> groups() {
        List<Row> expiring = Stream.concat(
                        withExpiry("absolute", Expiry.absolute(LIFETIME)),
                        withExpiry("sliding", Expiry.sliding(LIFETIME)))
                .toList();
        return List.of(
                new Group("no-expiry", "No expiry", Provider.peerLabels(), 2, withoutExpiry()),
                new Group("expiry", "Expiry, statistics on", List.of(CAFFEINE.label(), EHCACHE.label()), 3, expiring),
                new Group("coarse", "Expiry by the coarse ticker", List.of(CACHE2K.label()), 1.5, withCoarseTicker()),
                new Group("by-value", "An order by value", Provider.peerLabels(), 10, byValue()));
    }

    private static List<Row> withoutExpiry() {
        return List.of(
                BASE.rowWithMap("eternal: get", Work.GET),
                BASE.rowWithMap("eternal: put", Work.PUT),
                BASE.full(TIMES_KEYS_WHEN_EVICTING).row("eternal: evicting", Work.GET_OR_PUT),
                BASE.rowWithMap("eternal: remove and insert", Work.REMOVE_AND_INSERT),
                BASE.rowWithMap("eternal: invoke", Work.INVOKE),
                BASE.with(CacheSpec::takesListeners).row("eternal: listener on put", Listening::synchronously),
                BASE.values(Values.STRING).with(CacheSpec::byValue).row("eternal: String by value, get", Work.GET));
    }

    private static Stream<Row> withExpiry(String name, Expiry expiry) {
        Scenario fitting = BASE.with(spec -> spec.expiry(expiry).statistics());
        Scenario evicting = fitting.full(TIMES_KEYS_WHEN_EVICTING);
        return Stream.of(
                fitting.row(name + ": get", Work.GET),
                fitting.row(name + ": put", Work.PUT),
                fitting.row(name + ": 75/25 mix", Work.MIX),
                evicting.row(name + ": evicting", Work.GET_OR_PUT),
                evicting.with(spec -> spec.readThrough(Values.INTEGER.make())).row(name + ": read-through", Work.GET),
                fitting.row(name + ": invoke", Work.INVOKE));
    }

    private static List<Row> withCoarseTicker() {
        Scenario coarse = BASE.with(
                        spec -> spec.expiry(Expiry.absolute(LIFETIME)).ticker(Ticker.coarse()))
                .only(LARDER, CACHE2K);
        return List.of(
                coarse.row("coarse: get", Work.GET),
                coarse.row("coarse: 75/25 mix", Work.MIX),
                coarse.full(TIMES_KEYS_WHEN_EVICTING).row("coarse: evicting", Work.GET_OR_PUT));
    }

    /** Serialization is much code, which the peers need longer to compile. */
    private static List<Row> byValue() {
        Scenario orders = BASE.values(Values.ORDER).with(CacheSpec::byValue);
        return List.of(
                orders.row("order: get", Work.GET).extraWarmups(2),
                orders.row("order: put", Work.PUT).extraWarmups(2));
    }
}
