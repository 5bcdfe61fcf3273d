package dev.larder.benchmarks.memory;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Heap for each of a million entries, with and without expiry, against the leanest peer. */
public final class MemorySuite implements Suite {
    private static final int ENTRIES = 1_000_000;
    private static final double TARGET = 2.0 / 3;
    /** Without this, a full collection leaves some dead objects where they are, and they count as used. */
    private static final List<String> JVM_OPTIONS = List.of("-XX:MarkSweepDeadRatio=0");

    @Override
    public void run(Bench bench) {
        List<String> headings = new ArrayList<>(List.of("Cache"));
        Stream.of(Provider.values()).forEach(provider -> headings.add(provider.label()));
        headings.addAll(List.of(Scenario.MAP, "Ratio", Scenario.ADAPTIVE));
        Table table = new Table("memory", "Heap for each entry", headings);
        List<Double> ratios = new ArrayList<>();
        for (boolean expiring : List.of(false, true)) {
            String name = expiring ? "absolute expiry" : "no expiry";
            if (!bench.options().choosesRow(name)) {
                continue;
            }
            List<String> cells = new ArrayList<>(List.of(name));
            double own = bytes(bench, Provider.LARDER.name(), expiring);
            List<Double> peers = Provider.peers().stream()
                    .map(peer -> bytes(bench, peer.name(), expiring))
                    .toList();
            double ratio = own
                    / peers.stream()
                            .filter(Double::isFinite)
                            .min(Double::compare)
                            .orElse(Double.NaN);
            ratios.add(ratio);
            cells.add(Figures.number(own));
            peers.forEach(figure -> cells.add(Figures.number(figure)));
            cells.add(Figures.number(expiring ? Double.NaN : bytes(bench, Scenario.MAP, false)));
            cells.add(Figures.ratio(ratio));
            cells.add(Figures.number(bytes(bench, Scenario.ADAPTIVE, expiring)));
            table.add(cells);
        }
        double mean = Comparison.geometricMean(ratios.stream().mapToDouble(ratio -> ratio));
        bench.report(table.note("Bytes at " + Figures.whole(bench.options().entries(ENTRIES))
                        + " entries, without keys and values. The ratio is Larder to the leanest peer.")
                .note("Geometric mean: " + Figures.ratio(mean) + ". Two thirds or less: " + Figures.atMost(mean, TARGET)
                        + "."));
    }

    private static double bytes(Bench bench, String contender, boolean expiring) {
        if (!bench.options().choosesContender(contender)) {
            return Double.NaN;
        }
        String entries = Integer.toString(bench.options().entries(ENTRIES));
        return bench.probe(HeapProbe.class, JVM_OPTIONS, contender, entries, Boolean.toString(expiring))
                .getOrDefault(HeapProbe.BYTES, Double.NaN);
    }
}
