package dev.larder.benchmarks.loading;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.larder.AsyncCache;
import dev.larder.LarderCache;
import dev.larder.benchmarks.caches.Access;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Resources;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Hits on refreshing and asynchronous caches, and reads in front of a slow loader. */
public final class LoadingSuite implements Suite {
    private static final String LARDER = "Larder";
    private static final String CAFFEINE = "Caffeine's API";
    private static final String NOT_REFRESHING = "Larder, no refresh";
    private static final Duration EXPIRY = Duration.ofHours(1);
    private static final Duration REFRESH = Duration.ofMinutes(10);
    private static final int SMALL = 1_000;
    private static final int LARGE = 100_000;
    private static final UnaryOperator<Integer> SOURCE = UnaryOperator.identity();

    @Override
    public List<Row> rows() {
        return List.of(
                refreshing("refreshing hit, 1,000 entries", SMALL, EXPIRY),
                refreshing("refreshing hit, 100,000 entries", LARGE, EXPIRY),
                refreshing("refreshing hit, no expiry", LARGE, null),
                withFunction("hit of get(key, source)"),
                asynchronous("asynchronous hit, 1,000 entries", SMALL, null),
                asynchronous("asynchronous hit, 100,000 entries", LARGE, null),
                asynchronous("asynchronous hit, with expiry", LARGE, EXPIRY));
    }

    @Override
    public void run(Bench bench) {
        bench.report(new Comparison(bench.time(rows()), LARDER, List.of(CAFFEINE))
                .table("loading", "Hits on loading caches"));
        if (!bench.options().choosesRow("slow loader")) {
            return;
        }
        Table table = new Table(
                "slow-loader", "A slow loader", List.of("Cache", "Reads", "Reads that waited", "Longest read"));
        for (SlowLoaderProbe.Subject subject : SlowLoaderProbe.Subject.values()) {
            Map<String, Double> figures = bench.probe(SlowLoaderProbe.class, List.of(), subject.name());
            table.add(List.of(
                    subject.label,
                    Figures.whole(figures.getOrDefault(SlowLoaderProbe.READS, Double.NaN)),
                    Figures.whole(figures.getOrDefault(SlowLoaderProbe.WAITS, Double.NaN)),
                    Figures.time(figures.getOrDefault(SlowLoaderProbe.LONGEST, Double.NaN))));
        }
        bench.report(
                table.note(SlowLoaderProbe.THREADS + " threads read hot keys that grow old after a second. The loader"
                        + " takes " + SlowLoaderProbe.LOAD.toMillis() + " ms, and the first loads are left out."));
    }

    private static Row refreshing(String name, int entries, @Nullable Duration expiry) {
        LoadingCaches caches = new LoadingCaches(entries, expiry, REFRESH);
        return Row.named(name)
                .threads(1, 2)
                .with(LARDER, resources -> hits(entries, larder(caches, resources)::get))
                .with(
                        NOT_REFRESHING,
                        resources -> hits(entries, larder(new LoadingCaches(entries, expiry, null), resources)::get))
                .with(CAFFEINE, resources -> {
                    LoadingCache<Integer, Integer> cache = caches.caffeine().build(SOURCE::apply);
                    return hits(entries, cache::get);
                });
    }

    private static Row withFunction(String name) {
        LoadingCaches caches = new LoadingCaches(LARGE, null, null);
        return Row.named(name)
                .threads(1, 2)
                .with(LARDER, resources -> {
                    LarderCache<Integer, Integer> cache = larder(caches, resources);
                    return hits(LARGE, key -> cache.get(key, SOURCE));
                })
                .with(CAFFEINE, resources -> {
                    LoadingCache<Integer, Integer> cache = caches.caffeine().build(SOURCE::apply);
                    return hits(LARGE, key -> cache.get(key, SOURCE));
                });
    }

    private static Row asynchronous(String name, int entries, @Nullable Duration expiry) {
        LoadingCaches caches = new LoadingCaches(entries, expiry, null);
        return Row.named(name)
                .threads(1, 2)
                .with(LARDER, resources -> {
                    AsyncCache<Integer, Integer> cache =
                            larder(caches, resources).async();
                    return hits(entries, key -> cache.get(key).join());
                })
                .with(CAFFEINE, resources -> {
                    AsyncLoadingCache<Integer, Integer> cache =
                            caches.caffeine().buildAsync(SOURCE::apply);
                    return hits(entries, key -> cache.get(key).join());
                });
    }

    private static LarderCache<Integer, Integer> larder(LoadingCaches caches, Resources resources) {
        return caches.larder(resources.closeLater(Provider.LARDER.newManager()), SOURCE);
    }

    /** Loads every key, and then reads them by Zipf's law. */
    private static Operation hits(int entries, Function<Integer, ? extends @Nullable Object> read) {
        Integer[] boxed = IntStream.range(0, entries).boxed().toArray(Integer[]::new);
        Arrays.stream(boxed).forEach(key -> {
            if (!key.equals(read.apply(key))) {
                throw new IllegalStateException("The cache did not load a key.");
            }
        });
        Integer[] keys = Arrays.stream(Access.ZIPF.ids(entries))
                .mapToObj(id -> boxed[id])
                .toArray(Integer[]::new);
        return step -> read.apply(keys[step & (Operation.STEPS - 1)]);
    }
}
