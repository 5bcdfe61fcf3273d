package dev.larder.benchmarks.budget;

import dev.larder.LarderCachingProvider;
import dev.larder.LarderConfiguration;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import dev.larder.benchmarks.harness.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.configuration.MutableConfiguration;

/** A put of a large value by reference, into a cache under the memory budget and into one bounded by entries. */
public final class BudgetSuite implements Suite {
    private static final String BUDGETED = "Larder, no bound";
    private static final String BOUNDED = "Larder, max-entries";
    private static final double TARGET = 1.5;
    private static final int KEYS = 1 << 10;
    private static final int VALUES = 1 << 5;
    private static final int LINES = 10_000;

    private record OrderLine(int number, List<String> notes) {}

    @Override
    public List<Row> rows() {
        // Entries are measured only once the live heap is past a third of its maximum.
        return List.of(row("put a large value, roomy heap", 0), row("put a large value, heap half full", 256));
    }

    private static Row row(String name, int liveMegabytes) {
        return Row.named(name)
                .jvmOptions(Bench.heap(640))
                .extraWarmups(8)
                .with(BUDGETED, puts(false, liveMegabytes))
                .with(BOUNDED, puts(true, liveMegabytes));
    }

    private static Workload puts(boolean bounded, int liveMegabytes) {
        return resources -> {
            var configuration = new LarderConfiguration<>(new MutableConfiguration<>().setStoreByValue(false));
            Cache<Object, Object> cache = resources
                    .closeLater(new LarderCachingProvider())
                    .getCacheManager()
                    .createCache("orders", bounded ? configuration.setMaxEntries(2 * KEYS) : configuration);
            Object[] keys = IntStream.range(0, KEYS).boxed().toArray();
            Object[] values = IntStream.range(0, VALUES).mapToObj(i -> order()).toArray();
            Object live = IntStream.range(0, 16 * liveMegabytes)
                    .mapToObj(i -> new byte[1 << 16])
                    .toList();
            return step -> {
                cache.put(keys[step & (KEYS - 1)], values[(step >>> 3) & (VALUES - 1)]);
                return live;
            };
        };
    }

    private static List<OrderLine> order() {
        List<OrderLine> lines = new ArrayList<>();
        for (int number = 0; number < LINES; number++) {
            lines.add(new OrderLine(number, List.of("note " + number)));
        }
        return lines;
    }

    @Override
    public void run(Bench bench) {
        Results results = bench.time(rows());
        Table table = new Table(
                "budget",
                "The memory budget",
                List.of("Operation", "Threads", "No bound", "Bounded by entries", "Cost", "Target"));
        for (Line line : results.lines()) {
            double budgeted = line.threads() * 1e9 / results.get(line, BUDGETED).perSecond();
            double bounded = line.threads() * 1e9 / results.get(line, BOUNDED).perSecond();
            table.add(List.of(
                    line.row(),
                    Integer.toString(line.threads()),
                    Figures.time(budgeted),
                    Figures.time(bounded),
                    Figures.ratio(budgeted / bounded),
                    Figures.ratio(TARGET) + " " + Figures.atMost(budgeted / bounded, TARGET)));
        }
        bench.report(table.note("Each value is a list of 10,000 records, about a megabyte, stored by reference."));
    }
}
