package dev.larder.benchmarks.core;

import static dev.larder.benchmarks.caches.Provider.CACHE2K;
import static dev.larder.benchmarks.caches.Provider.CAFFEINE;
import static dev.larder.benchmarks.caches.Provider.EHCACHE;
import static dev.larder.benchmarks.caches.Provider.LARDER;
import static dev.larder.benchmarks.caches.Scenario.ADAPTIVE;
import static dev.larder.benchmarks.caches.Scenario.MAP;
import static dev.larder.benchmarks.caches.Scenario.OWN_API;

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
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Everyday work on one and two threads, against each of the targets for speed. Every row is measured once. */
public final class CoreSuite implements Suite {
    private static final Duration LIFETIME = Duration.ofMinutes(10);
    private static final Scenario BASE = Scenario.of(50_000);
    private static final int TIMES_KEYS_WHEN_EVICTING = 10;
    private static final List<String> NEVER_LATE = List.of(CAFFEINE.label(), EHCACHE.label());

    /**
     * A geometric mean for the subject to reach, and a ratio that no line may be under.
     *
     * @param rows a pattern for the names of the rows, of which those with both subject and rivals count
     */
    private record Target(
            String id, String title, String rows, String subject, List<String> rivals, double mean, double lowest) {
        Target(String id, String title, String rows, List<String> rivals, double mean, double lowest) {
            this(id, title, rows, LARDER.label(), rivals, mean, lowest);
        }

        boolean covers(Row row) {
            return row.name().matches(rows)
                    && row.has(subject)
                    && rivals.stream().allMatch(row::has);
        }

        List<String> shown() {
            return rivals.equals(NEVER_LATE)
                    ? Stream.of(Provider.values()).map(Provider::label).toList()
                    : Stream.concat(Stream.of(subject), rivals.stream()).toList();
        }
    }

    private static final List<Target> TARGETS = List.of(
            new Target("own-api", "Against Caffeine's own API", ".*", List.of(OWN_API), 2, 1),
            new Target("map", "Against a bare map", ".*", List.of(MAP), 0.65, 0.5),
            new Target("no-expiry", "No expiry", "eternal:.*", Provider.peerLabels(), 1.8, 1),
            new Target("expiry", "Expiry, statistics on", "(absolute|sliding):.*", NEVER_LATE, 3, 1),
            new Target("adaptive", "The adaptive policy", ".*", ADAPTIVE, List.of(OWN_API), 1, 0),
            new Target("coarse", "Expiry by the coarse ticker", "coarse:.*", List.of(CACHE2K.label()), 1.5, 1),
            new Target("by-value", "An order by value", "order:.*", Provider.peerLabels(), 10, 1));

    @Override
    public List<Row> rows() {
        return Stream.of(
                        withoutExpiry().stream().map(row -> row.comparedWith(Provider.peerLabels(), List.of())),
                        Stream.concat(
                                        withExpiry("absolute", Expiry.absolute(LIFETIME)),
                                        withExpiry("sliding", Expiry.sliding(LIFETIME)))
                                .map(row -> row.comparedWith(NEVER_LATE, List.of(CACHE2K.label()))),
                        withCoarseTicker().stream(),
                        byValue().stream().map(row -> row.comparedWith(Provider.peerLabels(), List.of())))
                .flatMap(rows -> rows)
                .map(row -> row.threads(1, 2))
                .toList();
    }

    @Override
    public void run(Bench bench) {
        Table targets = new Table(
                "targets",
                "Speed against the targets",
                List.of("Work", "Compared with", "Lines", "Geometric mean", "Lowest", "Target", "Least", "Result"));
        List<Chart.Bar> bars = new ArrayList<>();
        List<Row> rows = rows();
        Results all = bench.time(rows);
        for (Target target : TARGETS) {
            List<String> names =
                    rows.stream().filter(target::covers).map(Row::name).toList();
            Comparison comparison = new Comparison(
                    all.select(line -> names.contains(line.row()), target.shown()), target.subject(), target.rivals());
            List<Line> lines = comparison.results().lines();
            if (lines.isEmpty()) {
                continue;
            }
            double mean = comparison.geometricMean();
            double lowest = comparison.lowestRatio();
            bench.report(
                    comparison.table(target.id(), target.title()).note("Geometric mean: " + Figures.ratio(mean) + "."));
            targets.add(List.of(
                    target.title(),
                    String.join(", ", target.rivals()),
                    lines.size() + " of " + 2 * names.size(),
                    Figures.ratio(mean),
                    Figures.ratio(lowest),
                    Figures.ratio(target.mean()),
                    Figures.ratio(target.lowest() > 0 ? target.lowest() : Double.NaN),
                    Figures.atLeast(Math.min(mean / target.mean(), lowest / target.lowest()), 1)));
            if (target.id().equals("own-api")) {
                lines.forEach(line -> bars.add(new Chart.Bar(
                        line.row() + ", " + line.threads() + (line.threads() == 1 ? " thread" : " threads"),
                        comparison.ratio(line))));
            }
        }
        bench.report(targets.note("A target is met if the geometric mean reaches it and no line is under the least."));
        bench.report(new Chart("Larder's throughput, as a multiple of that of Caffeine's own API", bars));
    }

    private static List<Row> withoutExpiry() {
        return List.of(
                BASE.rowWithAll("eternal: get", Work.GET),
                BASE.rowWithAll("eternal: put", Work.PUT),
                BASE.full(TIMES_KEYS_WHEN_EVICTING).rowWithAll("eternal: evicting", Work.GET_OR_PUT),
                BASE.rowWithAll("eternal: remove and insert", Work.REMOVE_AND_INSERT),
                BASE.rowWithAll("eternal: invoke", Work.INVOKE),
                BASE.with(CacheSpec::takesListeners).row("eternal: listener on put", Listening::synchronously),
                BASE.values(Values.STRING).with(CacheSpec::byValue).row("eternal: String by value, get", Work.GET));
    }

    private static Stream<Row> withExpiry(String name, Expiry expiry) {
        Scenario fitting = BASE.with(spec -> spec.expiry(expiry).statistics());
        Scenario evicting = fitting.full(TIMES_KEYS_WHEN_EVICTING);
        Scenario loading = evicting.with(spec -> spec.readThrough(Values.INTEGER.make()));
        boolean all = expiry.kind() == Expiry.Kind.ABSOLUTE;
        return Stream.of(
                row(fitting, name + ": get", Work.GET, all),
                row(fitting, name + ": put", Work.PUT, all),
                fitting.row(name + ": 75/25 mix", Work.MIX),
                row(evicting, name + ": evicting", Work.GET_OR_PUT, all),
                row(loading, name + ": read-through", Work.GET, all),
                fitting.row(name + ": invoke", Work.INVOKE));
    }

    private static Row row(Scenario scenario, String name, Work work, boolean withAll) {
        return withAll ? scenario.rowWithAll(name, work) : scenario.row(name, work);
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
