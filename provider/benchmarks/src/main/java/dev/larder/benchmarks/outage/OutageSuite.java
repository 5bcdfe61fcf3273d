package dev.larder.benchmarks.outage;

import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The time that a call takes to fail, or to fall back on its source, once a frozen server has timed out. */
public final class OutageSuite implements Suite {
    private static final double TARGET_NANOS = 1e6;

    @Override
    public void run(Bench bench) {
        Table table = new Table(
                "outage",
                "Calls while Redis is frozen",
                List.of("Call", "Calls", "Median", "99th percentile", "Longest", "99% within 1 ms"));
        Map<String, Double> figures = bench.probe(FrozenServerProbe.class, List.of());
        for (FrozenServerProbe.Call call : FrozenServerProbe.Call.values()) {
            ToDoubleFunction<String> figure = name -> figures.getOrDefault(call.name() + name, Double.NaN);
            table.add(List.of(
                    call.label,
                    Figures.whole(figure.applyAsDouble(FrozenServerProbe.COUNT)),
                    Figures.time(figure.applyAsDouble(FrozenServerProbe.MEDIAN)),
                    Figures.time(figure.applyAsDouble(FrozenServerProbe.TAIL)),
                    Figures.time(figure.applyAsDouble(FrozenServerProbe.LONGEST)),
                    Figures.atMost(figure.applyAsDouble(FrozenServerProbe.TAIL), TARGET_NANOS)));
        }
        bench.report(table.note("With the default timeout of 2 s, from when the first call has timed out and for 7 s."
                + " Each row has a thread that calls about 1,000 times a second. The source takes no time."));
    }
}
