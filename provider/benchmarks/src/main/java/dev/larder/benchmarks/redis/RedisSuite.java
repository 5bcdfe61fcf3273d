package dev.larder.benchmarks.redis;

import dev.larder.benchmarks.caches.Access;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Resources;
import dev.larder.benchmarks.harness.Results;
import dev.larder.benchmarks.harness.Results.Line;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.benchmarks.harness.Table;
import dev.larder.launcher.RedisProcess;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.cache.Cache;

/** A shared cache on a loopback server, beside Redisson's JCache and Lettuce's plain commands. */
public final class RedisSuite implements Suite {
    private static final String URI_PROPERTY = "benchmark.redis.uri";
    private static final String LARDER = "Larder";
    private static final String LOCAL = "Larder, local cache";
    private static final String REDISSON = "Redisson";
    private static final String LETTUCE = "Lettuce";
    private static final String GET = "get";
    private static final String PUT = "put";

    private static final int ENTRIES = 10_000;
    private static final int BULK = 100;
    private static final String PUT_ALL = "putAll of " + BULK;
    private static final int MANY_THREADS = 16;
    private static final String VALUE = "v".repeat(100);
    private static final String LONG_VALUE = "v".repeat(100_000);

    /** Calls are slow, so the usual warm-up ends long before a client's network code is compiled. */
    private static final int WARMUP_CALLS = 40_000;

    @Override
    public List<Row> rows() {
        Row get = row(GET, RedisSuite::get).extraWarmups(4);
        add(get, LOCAL, Client::larderWithLocalCache, RedisSuite::get);
        return List.of(
                get,
                row(PUT, RedisSuite::put),
                row("getAll of " + BULK, RedisSuite::getAll).threads(1),
                row(PUT_ALL, RedisSuite::putAll).threads(1),
                row("putAll and removeAll of " + BULK, RedisSuite::putAndRemoveAll)
                        .threads(1),
                row("iteration, for each entry", RedisSuite::iterate).threads(1),
                cachesRow("invoke that writes", client -> invoke(client, VALUE, true)),
                cachesRow("invoke that reads 100 kB", client -> invoke(client, LONG_VALUE, false)));
    }

    /** For work that plain commands have no counterpart of. */
    private static Row cachesRow(String name, Function<Client, Operation> work) {
        Row row = Row.named(name).threads(1).sharingJvm("redis");
        add(row, LARDER, Client::larder, work);
        add(row, REDISSON, Client::redisson, work);
        return row;
    }

    private static Row row(String name, Function<Client, Operation> work) {
        Row row = Row.named(name).threads(MANY_THREADS, 1).sharingJvm("redis");
        add(row, LARDER, Client::larder, work);
        add(row, REDISSON, Client::redisson, work);
        add(row, LETTUCE, Client::lettuce, work);
        return row;
    }

    private static void add(
            Row row,
            String contender,
            BiFunction<String, Resources, Client> connect,
            Function<Client, Operation> work) {
        row.with(
                contender,
                resources -> work.apply(resources.shared(Client.class, () -> {
                    Client client = connect.apply(Objects.requireNonNull(System.getProperty(URI_PROPERTY)), resources);
                    warmUp(client);
                    for (Map<String, String> entries : bulks()) {
                        client.putAll().accept(entries);
                        // Fills the local cache, where there is one.
                        Objects.requireNonNull(client.getAll().apply(entries.keySet()));
                    }
                    return client;
                })));
    }

    private static void warmUp(Client client) {
        List<Thread> threads = IntStream.range(0, MANY_THREADS)
                .mapToObj(thread -> new Thread(() -> {
                    for (int call = 0; call < WARMUP_CALLS / MANY_THREADS; call++) {
                        client.put().accept(key(thread), VALUE);
                        Objects.requireNonNull(client.get().apply(key(thread)));
                    }
                }))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static Operation get(Client client) {
        String[] keys = zipfKeys();
        return step -> Objects.requireNonNull(client.get().apply(keys[step & (keys.length - 1)]), "a miss");
    }

    private static Operation put(Client client) {
        String[] keys = zipfKeys();
        return step -> {
            client.put().accept(keys[step & (keys.length - 1)], VALUE);
            return null;
        };
    }

    private static Operation getAll(Client client) {
        List<Map<String, String>> bulks = bulks();
        return step -> client.getAll()
                .apply(bulks.get(Math.floorMod(step, bulks.size())).keySet());
    }

    private static Operation putAll(Client client) {
        List<Map<String, String>> bulks = bulks();
        return step -> {
            client.putAll().accept(bulks.get(Math.floorMod(step, bulks.size())));
            return null;
        };
    }

    /** On keys of its own, because the other rows need theirs to stay. */
    private static Operation putAndRemoveAll(Client client) {
        Map<String, String> entries = bulk(ENTRIES / BULK);
        return step -> {
            client.putAll().accept(entries);
            client.removeAll().accept(entries.keySet());
            return null;
        };
    }

    private static Operation iterate(Client client) {
        Iterator<?>[] entries = {Collections.emptyIterator()};
        return step -> {
            if (!entries[0].hasNext()) {
                entries[0] = client.entries().get();
            }
            return entries[0].next();
        };
    }

    private static Operation invoke(Client client, String value, boolean writes) {
        Cache<String, String> cache = Objects.requireNonNull(client.cache());
        String key = "processed" + value.length();
        cache.put(key, value);
        return step -> cache.invoke(key, (entry, arguments) -> {
            String read = entry.getValue();
            if (writes) {
                entry.setValue(read);
            }
            return read;
        });
    }

    private static String[] zipfKeys() {
        String[] keys = IntStream.range(0, ENTRIES).mapToObj(RedisSuite::key).toArray(String[]::new);
        return IntStream.of(Access.ZIPF.ids(ENTRIES))
                .mapToObj(index -> keys[index])
                .toArray(String[]::new);
    }

    private static List<Map<String, String>> bulks() {
        return IntStream.range(0, ENTRIES / BULK).mapToObj(RedisSuite::bulk).toList();
    }

    private static Map<String, String> bulk(int number) {
        return IntStream.range(number * BULK, (number + 1) * BULK)
                .boxed()
                .collect(Collectors.toMap(RedisSuite::key, index -> VALUE));
    }

    private static String key(int index) {
        return "key" + index;
    }

    @Override
    public void run(Bench bench) throws IOException {
        try (RedisProcess server = RedisProcess.start()) {
            bench.report(table(bench.time(rows(), "-D" + URI_PROPERTY + "=" + server.uri())));
        }
    }

    private static Table table(Results results) {
        Comparison toRedisson = new Comparison(results, LARDER, List.of(REDISSON));
        Comparison toLettuce = new Comparison(results, LARDER, List.of(LETTUCE));
        Comparison localToRedisson = new Comparison(results, LOCAL, List.of(REDISSON));
        Table table = new Table(
                "redis",
                "A cache on Redis",
                List.of(
                        "Work",
                        "Threads",
                        LARDER,
                        REDISSON,
                        LETTUCE,
                        LOCAL,
                        "To Redisson",
                        "To Lettuce",
                        "Local to Redisson"));
        for (Line line : results.lines()) {
            Function<String, String> rate =
                    contender -> Figures.whole(results.get(line, contender).perSecond());
            table.add(List.of(
                    line.row(),
                    Integer.toString(line.threads()),
                    rate.apply(LARDER),
                    rate.apply(REDISSON),
                    rate.apply(LETTUCE),
                    rate.apply(LOCAL),
                    Figures.ratio(toRedisson.ratio(line)),
                    Figures.ratio(toLettuce.ratio(line)),
                    Figures.ratio(localToRedisson.ratio(line))));
        }
        return table.note(
                        "Calls a second, in a Zipf pattern over 10,000 String keys with values of 100 characters, which"
                                + " all fit the local cache. The server shares the machine. Lettuce sends plain commands."
                                + " Redisson's invoke takes no lock, so it can lose updates.")
                .note("Target of 1.5x Redisson for get and put on 16 threads: "
                        + Figures.atLeast(lowest(toRedisson, List.of(GET, PUT), MANY_THREADS), 1.5) + ".")
                .note("Target of 0.75x Lettuce for get and put: "
                        + Figures.atLeast(lowest(toLettuce, List.of(GET, PUT), MANY_THREADS), 0.75) + " on 16 threads, "
                        + Figures.atLeast(lowest(toLettuce, List.of(GET, PUT), 1), 0.75) + " on one.")
                .note("Target of 0.6x Lettuce for putAll: "
                        + Figures.atLeast(lowest(toLettuce, List.of(PUT_ALL), 1), 0.6) + ".")
                .note("Target of 50x Redisson with the local cache: "
                        + Figures.atLeast(lowest(localToRedisson, List.of(GET), 1, MANY_THREADS), 50) + ".");
    }

    private static double lowest(Comparison comparison, List<String> rows, int... threads) {
        return rows.stream()
                .flatMapToDouble(
                        row -> IntStream.of(threads).mapToDouble(count -> comparison.ratio(new Line(row, count))))
                .min()
                .orElse(Double.NaN);
    }
}
