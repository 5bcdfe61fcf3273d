package dev.larder.benchmarks.stalls;

import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Options;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.util.List;
import java.util.Locale;

/** The longest operation at ten million entries. The peers take minutes over it, so they run only when named. */
public final class StallsSuite implements Suite {
    private static final int ENTRIES = 10_000_000;
    private static final double TARGET_NANOS = 10e6;

    @Override
    public void run(Bench bench) {
        Options options = bench.options();
        Table table = new Table(
                "stalls",
                "The longest stall",
                List.of(
                        "During",
                        "Provider",
                        "Million ops/s",
                        "p99.9",
                        "Longest",
                        "Longest JVM pause",
                        "Longest without pauses",
                        "10 ms"));
        for (Stall.Cause cause : Stall.Cause.values()) {
            String name = cause.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            for (Provider provider : Provider.values()) {
                boolean chosen = options.choosesContenders()
                        ? options.choosesContender(provider.label())
                        : provider == Provider.LARDER;
                if (chosen && options.choosesRow(name)) {
                    Stall stall = Stall.measure(bench, provider, cause, ENTRIES);
                    table.add(List.of(
                            name,
                            provider.label(),
                            Figures.number(stall.operations().millionsPerSecond()),
                            Figures.time(stall.operations().tailNanos()),
                            Figures.time(stall.longestNanos()),
                            Figures.time(stall.longestPauseNanos()),
                            Figures.time(stall.longestOwnNanos()),
                            cause == Stall.Cause.GROWTH
                                    ? "no target"
                                    : Figures.atMost(stall.longestOwnNanos(), TARGET_NANOS)));
                }
            }
        }
        bench.report(table.note("At " + Figures.whole(options.entries(ENTRIES)) + " entries."));
    }
}
