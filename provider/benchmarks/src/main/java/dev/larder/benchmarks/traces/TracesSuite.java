package dev.larder.benchmarks.traces;

import dev.larder.EvictionPolicy;
import dev.larder.LarderCache;
import dev.larder.SizingAdvice;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Options;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** Hit rates under both policies beside the peers, and the sizing advice beside real replays. Nothing here is timed. */
public final class TracesSuite implements Suite {
    /** Capacities as parts of a trace's distinct keys, for a trace that {@link #SIZES} does not name. */
    private static final List<Integer> PARTS = List.of(100, 20, 10, 4);

    /** An optional file beside the traces, whose lines begin with a trace's name, a tab and a capacity. */
    private static final String SIZES = "reference.tsv";

    private static final List<Double> TIMES_CAPACITY = List.of(0.5, 2.0, 4.0);
    private static final double LEAD_OVER_CAFFEINE = 0.01;
    private static final double MOST_UNDER_LRU = 0.01;
    private static final double TWO_THREAD_TOLERANCE = 0.005;
    private static final double ADVICE_TOLERANCE = 0.02;

    /** The hit rates of one trace at one capacity. */
    private record Case(
            double strict, double lru, double lruOnTwo, double adaptive, double adaptiveOnTwo, List<Double> peers) {}

    @Override
    public void run(Bench bench) throws IOException {
        Options options = bench.options();
        if (options.traces().isEmpty()) {
            System.out.println("Left out: traces needs --traces PATH.");
            return;
        }
        Table advice = new Table(
                "sizing",
                "Sizing advice",
                List.of("Trace", "Capacity", "Policy", "0.5x", "2x", "4x", "Within 2", "Other policy"));
        Map<String, List<Case>> cases = new LinkedHashMap<>();
        for (Path file : Trace.filesAt(options.traces().orElseThrow())) {
            Trace trace = Trace.read(file);
            if (options.choosesRow(trace.name())) {
                System.out.println(trace.name());
                List<Integer> capacities = capacities(file, trace);
                cases.put(
                        trace.name(),
                        capacities.stream()
                                .map(capacity -> replay(trace, capacity, options))
                                .toList());
                addAdvice(advice, trace, capacities.get(Math.min(1, capacities.size() - 1)));
            }
        }
        if (!cases.isEmpty()) {
            bench.report(hitRates(cases));
        }
        bench.report(advice.note("The prediction less a real replay, in points."));
    }

    private static List<Integer> capacities(Path file, Trace trace) throws IOException {
        Path sizes = file.resolveSibling(SIZES);
        List<Integer> named = (Files.exists(sizes) ? Files.readAllLines(sizes) : List.<String>of())
                .stream()
                        .map(line -> line.split("\t", -1))
                        .filter(fields -> fields[0].equals(trace.name()))
                        .map(fields -> Integer.valueOf(fields[1]))
                        .toList();
        return !named.isEmpty()
                ? named
                : PARTS.stream()
                        .map(part -> Math.max(2, trace.distinctKeys() / part))
                        .toList();
    }

    private static Case replay(Trace trace, int capacity, Options options) {
        return new Case(
                trace.rate(trace.strictHits(capacity)),
                rate(trace, Provider.LARDER, spec(capacity), 1),
                rate(trace, Provider.LARDER, spec(capacity), 2),
                rate(trace, Provider.LARDER, spec(capacity).adaptive(), 1),
                rate(trace, Provider.LARDER, spec(capacity).adaptive(), 2),
                Provider.peers().stream()
                        .map(peer -> options.choosesContender(peer.label())
                                ? rate(trace, peer, spec(capacity), 1)
                                : Double.NaN)
                        .toList());
    }

    private static Table hitRates(Map<String, List<Case>> cases) {
        List<String> headings = new ArrayList<>(List.of("Trace", "LRU", "Two threads", "Adaptive", "Two threads"));
        headings.addAll(Provider.peerLabels());
        Table table = new Table("hit-rates", "Hit rates", headings);
        cases.forEach((name, own) -> table.add(cells(name, List.of(own))));
        table.add(cells("Mean", cases.values()));
        List<Case> all = cases.values().stream().flatMap(List::stream).toList();
        int caffeine = Provider.peers().indexOf(Provider.CAFFEINE);
        double lead = mean(cases.values(), each -> each.adaptive - each.peers.get(caffeine));
        double worst =
                all.stream().mapToDouble(each -> each.adaptive - each.lru).min().orElseThrow();
        double drift = all.stream()
                .mapToDouble(each ->
                        Math.max(Math.abs(each.lruOnTwo - each.lru), Math.abs(each.adaptiveOnTwo - each.adaptive)))
                .max()
                .orElseThrow();
        return table.note(
                        "Each figure is the mean over a trace's capacities. Two threads is the difference from one, in points.")
                .note("LRU hits exactly as a LinkedHashMap does in "
                        + all.stream().filter(each -> each.lru == each.strict).count() + " of " + all.size()
                        + " cases.")
                .note("Adaptive less Caffeine: " + Figures.points(lead) + "; a point or more: "
                        + Figures.atLeast(lead, LEAD_OVER_CAFFEINE) + ".")
                .note("Adaptive less LRU in the worst case: " + Figures.points(worst) + "; within a point: "
                        + Figures.atLeast(worst, -MOST_UNDER_LRU) + ".")
                .note("The largest difference on two threads: " + Figures.points(drift) + "; within half a point: "
                        + Figures.atMost(drift, TWO_THREAD_TOLERANCE) + ".");
    }

    private static List<String> cells(String name, Collection<List<Case>> traces) {
        List<String> cells = new ArrayList<>(List.of(
                name,
                Figures.percent(mean(traces, Case::lru)),
                Figures.points(mean(traces, each -> each.lruOnTwo - each.lru)),
                Figures.percent(mean(traces, Case::adaptive)),
                Figures.points(mean(traces, each -> each.adaptiveOnTwo - each.adaptive))));
        IntStream.range(0, Provider.peers().size())
                .forEach(peer -> cells.add(Figures.percent(mean(traces, each -> each.peers.get(peer)))));
        return cells;
    }

    /** Over each trace's capacities first, and then over the traces. */
    private static double mean(Collection<List<Case>> traces, ToDoubleFunction<Case> figure) {
        return traces.stream()
                .mapToDouble(
                        cases -> cases.stream().mapToDouble(figure).average().orElseThrow())
                .average()
                .orElseThrow();
    }

    private static void addAdvice(Table table, Trace trace, int capacity) {
        for (EvictionPolicy policy : EvictionPolicy.values()) {
            SizingAdvice advice =
                    withCache(Provider.LARDER, spec(capacity).policy(policy).statistics(), cache -> {
                        trace.replay(cache, 1);
                        LarderCache<?, ?> larder = cache.unwrap(LarderCache.class);
                        return larder.metrics().sizingAdvice();
                    });
            List<String> cells = new ArrayList<>(List.of(trace.name(), Figures.whole(capacity), policy.name()));
            double worst = 0;
            for (double times : TIMES_CAPACITY) {
                double error = advice.hitRateAt(times).orElse(Double.NaN)
                        - rate(
                                trace,
                                Provider.LARDER,
                                spec((int) (capacity * times)).policy(policy),
                                1);
                worst = Math.max(worst, Math.abs(error));
                cells.add(Figures.points(error));
            }
            cells.add(Figures.atMost(worst, ADVICE_TOLERANCE));
            EvictionPolicy other = policy == EvictionPolicy.LRU ? EvictionPolicy.ADAPTIVE : EvictionPolicy.LRU;
            cells.add(Figures.points(advice.hitRateUnder(other).orElse(Double.NaN)
                    - rate(trace, Provider.LARDER, spec(capacity).policy(other), 1)));
            table.add(cells);
        }
    }

    private static double rate(Trace trace, Provider provider, CacheSpec<Integer, Integer> spec, int threads) {
        return trace.rate(withCache(provider, spec.evictingInCaller(), cache -> trace.replay(cache, threads)));
    }

    private static CacheSpec<Integer, Integer> spec(int capacity) {
        return CacheSpec.of(Integer.class, Integer.class).maxEntries(capacity);
    }

    private static <T> T withCache(
            Provider provider, CacheSpec<Integer, Integer> spec, Function<Cache<Integer, Integer>, T> use) {
        try (CacheManager manager = provider.newManager()) {
            return use.apply(provider.createCache(manager, "replay", spec));
        }
    }
}
