package dev.larder.benchmarks.survey;

import dev.larder.benchmarks.caches.Access;
import dev.larder.benchmarks.caches.Keys;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Work;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The same work in a tiny, a middling and a huge cache of Long keys. One filling serves all rows of a size. */
final class Sizes {
    private static final List<Integer> SIZES = List.of(100, 100_000, 10_000_000);
    private static final String GET = "get, uniform";
    private static final String PUT = "put, uniform";
    private static final String EVICT = "put of a new key, evicting";

    private Sizes() {}

    /** Eviction comes last, because it pushes out the keys that the other rows ask for. */
    static List<Row> rows(int largest) {
        List<Row> rows = new ArrayList<>();
        for (int size : SIZES) {
            int entries = Math.min(size, largest);
            Scenario full = Scenario.of(entries)
                    .keys(Keys.LONG)
                    .access(Access.UNIFORM)
                    .full(1)
                    .sharedCache();
            Stream.of(
                            full.rowWithMap(name(size, GET), Work.GET),
                            full.rowWithMap(name(size, PUT), Work.PUT),
                            full.row(name(size, EVICT), Work.PUT_NEW))
                    .map(row -> entries > 1_000_000 ? row.jvmOptions(Bench.heap(4_096)) : row)
                    .forEach(row -> rows.add(row.sharingJvm(name(size, "all"))));
        }
        return rows;
    }

    static Table growth(Results results) {
        List<String> headings = new ArrayList<>(List.of("Work", "In"));
        SIZES.forEach(size -> headings.add(Figures.whole(size) + " entries"));
        headings.addAll(List.of("Growth", "Time added"));
        Table table = new Table("growth", "Cost and the size of the cache", headings);
        for (String work : List.of(GET, PUT, EVICT)) {
            for (String contender : List.of(Provider.LARDER.label(), Scenario.MAP)) {
                List<Double> nanos = SIZES.stream()
                        .map(size -> 1e9
                                / results.get(new Line(name(size, work), 1), contender)
                                        .perSecond())
                        .toList();
                if (nanos.stream().anyMatch(Double::isFinite)) {
                    double first = nanos.get(0);
                    double last = nanos.get(nanos.size() - 1);
                    List<String> cells = new ArrayList<>(List.of(work, contender));
                    nanos.forEach(time -> cells.add(Figures.time(time)));
                    cells.addAll(List.of(Figures.ratio(last / first), Figures.time(last - first)));
                    table.add(cells);
                }
            }
        }
        return table.note("The time of one operation on one thread. Growth is from the smallest cache to the largest.");
    }

    private static String name(int size, String work) {
        return Figures.whole(size) + " entries: " + work;
    }
}
