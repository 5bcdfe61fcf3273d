package dev.larder.benchmarks.crowds;

import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.util.List;
import java.util.Map;

/** Thousands of threads on one key against a {@code ReentrantLock}, and the cost of thousands of idle caches. */
public final class CrowdsSuite implements Suite {
    private static final int CROWD = 10_000;
    private static final double TARGET = 2;

    @Override
    public void run(Bench bench) {
        String size = Integer.toString(bench.options().entries(CROWD));
        reportWaiting(bench, size);
        if (bench.options().choosesRow("idle caches")) {
            Map<String, Double> idle = bench.probe(IdleProbe.class, List.of(), size);
            bench.report(new Table("crowds-idle", "Idle caches", List.of("Caches", "Share of one core", "Most threads"))
                    .add(List.of(
                            size,
                            Figures.percent(idle.getOrDefault(IdleProbe.CORE_SHARE, Double.NaN)),
                            Figures.whole(idle.getOrDefault(IdleProbe.THREADS, Double.NaN))))
                    .note("The threads are counted while an entry expires in every cache at once."));
        }
    }

    private static void reportWaiting(Bench bench, String size) {
        Table table =
                new Table("crowds", "Threads that wait for one key", List.of("Call", "Time", "Ratio", "2x or less"));
        double baseline = Double.NaN;
        for (WaitingProbe.Call call : WaitingProbe.Call.values()) {
            if (bench.options().choosesRow(call.label)) {
                Map<String, Double> figures = bench.probe(WaitingProbe.class, List.of(), call.name(), size);
                double nanos = figures.getOrDefault(WaitingProbe.NANOS, Double.NaN);
                if (call == WaitingProbe.Call.REENTRANT_LOCK) {
                    baseline = nanos;
                }
                double ratio = nanos / baseline;
                table.add(
                        List.of(call.label, Figures.time(nanos), Figures.ratio(ratio), Figures.atMost(ratio, TARGET)));
            }
        }
        bench.report(table.note(size + " threads each hold the key for 1 ms. They are virtual from JDK 21 on.")
                .note("In the last row they share one load, which takes 1 ms for each of them."));
    }
}
