package dev.larder.benchmarks.traces;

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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheManager;

/** Hit rates beside strict LRU and the peers, and the sizing advice beside real replays. Nothing here is timed. */
public final class TracesSuite implements Suite {
    /** Capacities as parts of a trace's distinct keys; four times the largest still does not hold them all. */
    private static final List<Integer> PARTS = List.of(100, 25, 6);

    private static final List<Double> TIMES_CAPACITY = List.of(0.5, 2.0, 4.0);
    private static final double TWO_THREAD_TOLERANCE = 0.005;
    private static final double ADVICE_TOLERANCE = 0.02;

    @Override
    public void run(Bench bench) throws IOException {
        Options options = bench.options();
        if (options.traces().isEmpty()) {
            System.out.println("Left out: traces needs --traces PATH.");
            return;
        }
        List<String> headings = new ArrayList<>(
                List.of("Trace", "Capacity", "Strict LRU", "Larder", "Same hits", "Two threads", "Within 0.5"));
        headings.addAll(Provider.peerLabels());
        Table hits = new Table("hit-rates", "Hit rates", headings);
        Table advice = new Table(
                "sizing",
                "Sizing advice",
                List.of("Trace", "Capacity", "Times", "Predicted", "Replayed", "Difference", "Within 2"));
        for (Path file : Trace.filesAt(options.traces().orElseThrow())) {
            Trace trace = Trace.read(file);
            for (int part : options.choosesRow(trace.name()) ? PARTS : List.<Integer>of()) {
                int capacity = Math.max(2, trace.distinctKeys() / part);
                System.out.println(trace.name() + " at " + Figures.whole(capacity) + " entries");
                hits.add(hitRates(trace, capacity, options));
                addAdvice(advice, trace, capacity);
            }
        }
        bench.report(hits.note("Two threads is Larder's difference from strict LRU, in points."));
        bench.report(advice.note("The difference is in points."));
    }

    private static List<String> hitRates(Trace trace, int capacity, Options options) {
        int strict = trace.strictHits(capacity);
        int single = hits(trace, Provider.LARDER, capacity, 1);
        double drift = trace.rate(hits(trace, Provider.LARDER, capacity, 2) - strict);
        List<String> cells = new ArrayList<>(List.of(
                trace.name(),
                Figures.whole(capacity),
                Figures.percent(trace.rate(strict)),
                Figures.percent(trace.rate(single)),
                single == strict ? "met" : "**missed** by " + (single - strict),
                Figures.points(drift),
                Figures.atMost(Math.abs(drift), TWO_THREAD_TOLERANCE)));
        for (Provider peer : Provider.peers()) {
            cells.add(Figures.percent(
                    options.choosesContender(peer.label()) ? trace.rate(hits(trace, peer, capacity, 1)) : Double.NaN));
        }
        return cells;
    }

    private static void addAdvice(Table table, Trace trace, int capacity) {
        SizingAdvice advice = withCache(Provider.LARDER, spec(capacity).statistics(), cache -> {
            trace.replay(cache, 1);
            LarderCache<?, ?> larder = cache.unwrap(LarderCache.class);
            return larder.metrics().sizingAdvice();
        });
        for (double times : TIMES_CAPACITY) {
            double predicted = advice.hitRateAt(times).orElse(Double.NaN);
            double replayed = trace.rate(hits(trace, Provider.LARDER, (int) (capacity * times), 1));
            table.add(List.of(
                    trace.name(),
                    Figures.whole(capacity),
                    Figures.ratio(times),
                    Figures.percent(predicted),
                    Figures.percent(replayed),
                    Figures.points(predicted - replayed),
                    Figures.atMost(Math.abs(predicted - replayed), ADVICE_TOLERANCE)));
        }
    }

    private static int hits(Trace trace, Provider provider, int capacity, int threads) {
        return withCache(provider, spec(capacity).evictingInCaller(), cache -> trace.replay(cache, threads));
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
