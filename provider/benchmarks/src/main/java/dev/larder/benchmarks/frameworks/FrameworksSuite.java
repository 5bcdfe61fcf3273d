package dev.larder.benchmarks.frameworks;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a team gains by changing its provider and nothing else. */
public final class FrameworksSuite implements Suite {
    private static final String CACHE_ALONE = ": the cache's share";
    private static final int WHOLE_TARGET = 2;
    private static final int SHARE_TARGET = 5;

    private static final List<Framework> FRAMEWORKS = List.of(
            new Framework("Spring @Cacheable hit", SpringHits::new, 12),
            new Framework("Hibernate second-level hit", HibernateHits::new, 26));

    @Override
    public List<Row> rows() {
        return FRAMEWORKS.stream()
                .flatMap(framework -> Stream.of(
                        framework.row("", Hits::throughFramework).extraWarmups(framework.extraWarmups()),
                        framework.row(CACHE_ALONE, Hits::cacheAlone)))
                .toList();
    }

    @Override
    public void run(Bench bench) throws IOException, InterruptedException {
        Results results = bench.time(rows());
        if (!results.lines().isEmpty()) {
            bench.report(table(results).note(whoCopies(bench.probe(CopyCheck.class, List.of()))));
        }
        if (bench.options().choosesRow(StartTime.ROW)) {
            bench.report(StartTime.measure(bench));
        }
    }

    private static Table table(Results results) {
        Comparison comparison = new Comparison(results, Provider.LARDER.label(), Provider.peerLabels());
        List<String> headings = new ArrayList<>(List.of("Work"));
        headings.addAll(results.contenders());
        headings.addAll(List.of("Ratio", "Target"));
        Table table = new Table("frameworks", "Spring and Hibernate", headings);
        for (Line line : results.lines()) {
            List<String> cells = new ArrayList<>(List.of(line.row()));
            for (String contender : results.contenders()) {
                cells.add(Figures.time(1e9 / results.get(line, contender).perSecond()));
            }
            double ratio = comparison.ratio(line);
            int target = line.row().endsWith(CACHE_ALONE) ? SHARE_TARGET : WHOLE_TARGET;
            cells.addAll(List.of(Figures.ratio(ratio), target + "x, " + Figures.atLeast(ratio, target)));
            table.add(cells);
        }
        return table.note("The time of one hit on one thread, on a cache made from `new MutableConfiguration<>()`.")
                .note("The ratio is the fastest peer's time to Larder's.")
                .note("A Hibernate hit includes opening and closing a session.")
                .note("The cache's share is the hit's one `Cache.get`, timed alone with the same keys and values.");
    }

    private static String whoCopies(Map<String, Double> copies) {
        if (copies.isEmpty()) {
            return "Whether each provider copies could not be checked.";
        }
        List<String> sharing = copies.entrySet().stream()
                .filter(provider -> provider.getValue() == 0)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return sharing.isEmpty()
                ? "The run checked that each provider's cache really copies its values."
                : "Although the cache is by value, these hand out the stored object and so do less work: "
                        + String.join(", ", sharing) + ".";
    }

    private record Framework(String name, Function<Provider, Hits> start, int extraWarmups) {
        Row row(String suffix, Function<Hits, Operation> operation) {
            Row row = Row.named(name + suffix).sharingJvm(name);
            for (Provider provider : Provider.values()) {
                row.with(
                        provider.label(),
                        resources -> operation.apply(
                                resources.shared(Hits.class, () -> resources.closeLater(start.apply(provider)))));
            }
            return row;
        }
    }
}
