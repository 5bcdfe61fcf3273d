package dev.larder.benchmarks.features;

import dev.larder.CacheView;
import dev.larder.Consistency;
import dev.larder.EntryLock;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderEntry;
import dev.larder.Page;
import dev.larder.Query;
import dev.larder.QuerySource;
import dev.larder.RequestOptions;
import dev.larder.Session;
import dev.larder.benchmarks.caches.BulkWork;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Fixture;
import dev.larder.benchmarks.caches.Inputs;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Work;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Measurement;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each operation of {@link LarderCache} and {@link CacheView} costs, in plain operations of the same cache. */
public final class FeaturesSuite implements Suite {
    private static final Duration LONG = Duration.ofMinutes(10);
    private static final Scenario ETERNAL = Scenario.of(50_000).only(Provider.LARDER);
    private static final Scenario EXPIRING = ETERNAL.with(spec -> spec.expiry(Expiry.absolute(LONG)));
    private static final double NO_TARGET = Double.NaN;
    private static final int QUERIES = 1 << 10;

    private final Row get = EXPIRING.row("plain get", Work.GET);
    private final Row put = EXPIRING.row("plain put", Work.PUT);
    private final Row reinsert =
            EXPIRING.row("plain remove and put", Work.REMOVE_AND_INSERT).sharingJvm("removals");
    private final Row getAll = EXPIRING.row("plain getAll", BulkWork::getAll).sharingJvm("bulk");
    private final Row putAll = EXPIRING.row("plain putAll", BulkWork::putAll).sharingJvm("bulk");

    /** An operation, the plain one that is nearest to it, and at most how many of those it may cost. */
    private record Feature(Row row, Row plain, double target, boolean allocationFree) {
        Feature(Row row, Row plain) {
            this(row, plain, NO_TARGET, false);
        }
    }

    private final List<Feature> features = Stream.of(withTargets(), entries(), locks(), views(), queries())
            .flatMap(List::stream)
            .toList();

    @Override
    public List<Row> rows() {
        return features.stream()
                .flatMap(feature -> Stream.of(feature.plain(), feature.row()))
                .distinct()
                .map(Row::withLatency)
                .toList();
    }

    @Override
    public void run(Bench bench) {
        Results results = bench.time(rows());
        record Cost(Feature feature, Line line, Measurement own, Measurement plain) {
            double ratio() {
                return plain.perSecond() / own.perSecond();
            }
        }
        List<Cost> costs = new ArrayList<>();
        String larder = Provider.LARDER.label();
        for (Feature feature : features) {
            results.lines().stream()
                    .filter(line -> line.row().equals(feature.row().name()))
                    .forEach(line -> costs.add(new Cost(
                            feature,
                            line,
                            results.get(line, larder),
                            results.get(new Line(feature.plain().name(), line.threads()), larder))));
        }
        costs.sort(Comparator.comparingDouble(Cost::ratio).reversed());
        Table table = new Table(
                "features",
                "Larder's own operations",
                List.of(
                        "Operation",
                        "Threads",
                        "Time",
                        "p99.9",
                        "B/op",
                        "Compared with",
                        "Its time",
                        "Cost",
                        "Target"));
        for (Cost cost : costs) {
            table.add(List.of(
                    cost.line().row(),
                    Integer.toString(cost.line().threads()),
                    Figures.time(cost.line().threads() * 1e9 / cost.own().perSecond()),
                    Figures.time(cost.own().tailNanos()),
                    Figures.whole(cost.own().bytes()),
                    cost.feature().plain().name(),
                    Figures.time(cost.line().threads() * 1e9 / cost.plain().perSecond()),
                    Figures.ratio(cost.ratio()),
                    verdict(cost.feature(), cost.ratio(), cost.own().bytes())));
        }
        bench.report(table.note("The cost is the operation's time over that of the one it is compared with."));
    }

    private static String verdict(Feature feature, double cost, double bytes) {
        if (Double.isNaN(feature.target())) {
            return "";
        }
        String verdict = Figures.ratio(feature.target()) + " " + Figures.atMost(cost, feature.target());
        // No object is as small as a byte, so less than that is the harness's own.
        return feature.allocationFree() ? verdict + ", 0 B " + Figures.atMost(bytes, 0.5) : verdict;
    }

    private List<Feature> withTargets() {
        return List.of(
                new Feature(
                        row("get with a bound", (cache, in) -> step -> cache.get(in.key(step), LONG)), get, 1.3, true),
                new Feature(
                        viewRow("view get", RequestOptions.defaults(), (view, in) -> step -> view.get(in.key(step))),
                        get,
                        1.3,
                        true),
                new Feature(
                        row("lock, putAndUnlock", (cache, in) -> step -> {
                            cache.lock(in.key(step), LONG, LONG).putAndUnlock(in.value(step));
                            return null;
                        }),
                        put,
                        3,
                        false));
    }

    private List<Feature> entries() {
        return List.of(
                new Feature(row("getEntry", (cache, in) -> step -> cache.getEntry(in.key(step))), get),
                new Feature(
                        row("put with a timeout", (cache, in) -> step -> {
                                    cache.put(in.key(step), in.value(step), LONG);
                                    return null;
                                })
                                .sharingJvm("timeouts"),
                        put),
                new Feature(
                        row("resetTimeout", (cache, in) -> step -> cache.resetTimeout(in.key(step), LONG))
                                .sharingJvm("timeouts"),
                        put),
                new Feature(
                        row(
                                "getEntry, replaceIfVersion",
                                (cache, in) -> step -> cache.replaceIfVersion(
                                        in.key(step), version(cache, in.key(step)), in.value(step))),
                        put),
                new Feature(
                        row("remove, putIfAbsent with a timeout", (cache, in) -> step -> {
                                    cache.remove(in.key(step));
                                    return cache.putIfAbsent(in.key(step), in.value(step), LONG);
                                })
                                .sharingJvm("removals"),
                        reinsert),
                new Feature(
                        row("getEntry, removeIfVersion, put", (cache, in) -> step -> {
                                    boolean removed = cache.removeIfVersion(in.key(step), version(cache, in.key(step)));
                                    cache.put(in.key(step), in.value(step));
                                    return removed;
                                })
                                .sharingJvm("removals"),
                        reinsert),
                new Feature(
                        EXPIRING.with(CacheSpec::statistics).row("metrics", fixture -> {
                            LarderCache<Object, Object> cache = larder(fixture);
                            return step -> cache.metrics();
                        }),
                        get));
    }

    private List<Feature> locks() {
        return Stream.of(
                        row("getAndLock, unlock", (cache, in) -> step -> {
                            EntryLock<Object> lock = Objects.requireNonNull(cache.getAndLock(in.key(step), LONG));
                            Object value = lock.value();
                            lock.unlock();
                            return value;
                        }),
                        row("lock, close", (cache, in) -> step -> {
                            cache.lock(in.key(step), LONG, LONG).close();
                            return null;
                        }),
                        row("lock, unlock with a timeout", (cache, in) -> step -> {
                            cache.lock(in.key(step), LONG, LONG).unlock(LONG);
                            return null;
                        }),
                        row("lock, putAndUnlock with a timeout", (cache, in) -> step -> {
                            cache.lock(in.key(step), LONG, LONG).putAndUnlock(in.value(step), LONG);
                            return null;
                        }))
                .map(row -> new Feature(row.sharingJvm("locks"), put))
                .toList();
    }

    private List<Feature> views() {
        RequestOptions defaults = RequestOptions.defaults();
        RequestOptions session = defaults.withSession(Session.start());
        return List.of(
                new Feature(
                        row(
                                "with, then get",
                                (cache, in) -> step -> cache.with(defaults).get(in.key(step))),
                        get),
                new Feature(sourcedGet("view get with a source, hit", defaults), get),
                new Feature(sourcedGet("view get in a session", session), get),
                new Feature(
                        sourcedGet("view get, always stale", defaults.withMaxStaleness(Duration.ZERO))
                                .sharingJvm("source"),
                        put),
                new Feature(
                        sourcedGet("view get, STRONG", defaults.withConsistency(Consistency.STRONG))
                                .sharingJvm("source"),
                        get),
                new Feature(viewPut("view put", defaults), put),
                new Feature(viewPut("view put in a session", session), put),
                new Feature(viewPut("view put, bypassed", defaults.withBypass(true)), put),
                new Feature(
                        viewRow("view remove and put", defaults, (view, in) -> step -> {
                                    boolean removed = view.remove(in.key(step));
                                    view.put(in.key(step), in.value(step));
                                    return removed;
                                })
                                .sharingJvm("removals"),
                        reinsert),
                new Feature(
                        viewRow("view getAll", defaults, (view, in) -> BulkWork.getAll(view::getAll, in))
                                .sharingJvm("bulk"),
                        getAll),
                new Feature(
                        viewRow("view putAll", defaults, (view, in) -> {
                                    List<Map<Object, Object>> batches = in.entryBatches();
                                    return step -> {
                                        view.putAll(Inputs.pick(batches, step));
                                        return null;
                                    };
                                })
                                .sharingJvm("bulk"),
                        putAll));
    }

    private List<Feature> queries() {
        List<Integer> items = IntStream.range(0, 10).boxed().toList();
        QuerySource<Integer> source =
                (query, continuation) -> new Page<>(items, continuation == null ? "second" : null);
        return Stream.of(
                        viewRow("page, hit", RequestOptions.defaults(), (view, in) -> {
                            List<Query<Integer>> queries = someQueries();
                            return step -> view.page(Inputs.pick(queries, step), null, source);
                        }),
                        viewRow("query of two pages of 10, hit", RequestOptions.defaults(), (view, in) -> {
                            List<Query<Integer>> queries = someQueries();
                            return step -> view.query(Inputs.pick(queries, step), source)
                                    .toList();
                        }))
                .map(row -> new Feature(row.sharingJvm("queries"), get))
                .toList();
    }

    private static List<Query<Integer>> someQueries() {
        return IntStream.range(0, QUERIES)
                .mapToObj(category -> Query.of(Integer.class, "select id from product where category = ?", category)
                        .withPageSize(10))
                .toList();
    }

    private static Row sourcedGet(String name, RequestOptions options) {
        return viewRow(name, options, (view, in) -> {
            Function<Object, Object> source = key -> in.value(0);
            return step -> view.get(in.key(step), source);
        });
    }

    private static Row viewPut(String name, RequestOptions options) {
        Scenario scenario = options.bypass() ? EXPIRING.with(CacheSpec::writeThrough) : EXPIRING;
        return scenario.row(name, fixture -> {
                    CacheView<Object, Object> view = larder(fixture).with(options);
                    Inputs in = fixture.inputs();
                    return step -> {
                        view.put(in.key(step), in.value(step));
                        return null;
                    };
                })
                .sharingJvm("view puts");
    }

    private static Row viewRow(
            String name, RequestOptions options, BiFunction<CacheView<Object, Object>, Inputs, Operation> work) {
        return row(name, (cache, in) -> work.apply(cache.with(options), in));
    }

    private static Row row(String name, BiFunction<LarderCache<Object, Object>, Inputs, Operation> work) {
        return EXPIRING.row(name, fixture -> work.apply(larder(fixture), fixture.inputs()));
    }

    private static long version(LarderCache<Object, Object> cache, Object key) {
        LarderEntry<Object, Object> entry = cache.getEntry(key);
        return entry == null ? 0 : entry.version();
    }

    @SuppressWarnings("unchecked") // A class literal is raw.
    private static LarderCache<Object, Object> larder(Fixture fixture) {
        return fixture.cache().unwrap(LarderCache.class);
    }
}
