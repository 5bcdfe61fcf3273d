package dev.larder.redis.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.launcher.RedisProcess;
import dev.larder.redis.faults.Deployment.Fault;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.Cache;

/** One cache with its servers and its source: what is done to it, what must then hold, and the counts of both. */
final class Site implements AutoCloseable {
    /** State, deadlines, claims, events and backlog for each partition of a cluster, and the tags. */
    private static final int MOST_BOOKKEEPING_KEYS = 5 * 32 + 1;

    private static final Pattern KEYSPACE = Pattern.compile("keys=(\\d+),expires=(\\d+)");

    final String name;
    final Deployment deployment;
    final Map<String, Long> counts = new TreeMap<>();

    private final Rows rows;
    private final Random random;
    private final Deque<Fault> deck = new ArrayDeque<>();

    /** With no source and no local cache, it shows what the servers have. */
    private final Cache<Integer, Long> onServers;

    private String lastFault = "no fault";

    /** From when on the last fault may have lost writes. */
    private long lossySince = Long.MAX_VALUE;

    Site(String name, Deployment deployment, Path directory, Nodes nodes, long seed) {
        this.name = name;
        this.deployment = deployment;
        rows = new Rows(directory.resolve(name));
        random = new Random(seed);
        deployment.limitMemory();
        onServers = nodes.open(
                name,
                Nodes.<Integer, Long>eternal(Nodes.settings(deployment.uri()).withTimeout(Workload.TIMEOUT)));
    }

    /** Does the next of its faults, which come in shuffled turns so that a short run repeats none. */
    void breakServers(long workBegan) {
        if (deck.isEmpty()) {
            List<Fault> faults = new ArrayList<>(deployment.faults());
            Collections.shuffle(faults, random);
            deck.addAll(faults);
        }
        Fault fault = deck.remove();
        noteFault(fault.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        if (deployment.suffer(fault, random)) {
            lossySince = workBegan;
        }
    }

    void noteFault(String fault) {
        lastFault = fault;
        lossySince = Long.MAX_VALUE;
        count("fault: " + fault, 1);
    }

    void count(String what, long amount) {
        counts.merge(what, amount, what.startsWith("longest") || what.startsWith("most") ? Math::max : Long::sum);
    }

    /** Waits until nothing disagrees with the source, and then removes the entries whose writes a failover lost. */
    void check(List<Jvm> jvms) {
        Set<Integer> lost = new HashSet<>();
        long start = System.nanoTime();
        Eventually.recovers(() -> compare(jvms, lost));
        count("longest time until all agreed, ms", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        Eventually.recovers(() -> onServers.removeAll(lost));
        count("entries that a failover set back", lost.size());
        count("values compared", (jvms.size() + 1L) * Rows.COUNT);
        Eventually.passes(this::checkBookkeeping);
    }

    private void compare(List<Jvm> jvms, Set<Integer> lost) {
        lost.clear();
        Map<Integer, Long> stored = onServers.getAll(Rows.KEYS);
        Map<Integer, Long> expected = new HashMap<>(rows.loadAll(Rows.KEYS));
        stored.forEach((key, value) -> {
            if (!value.equals(expected.get(key)) && rows.changedAt(key) >= lossySince) {
                lost.add(key);
                expected.put(key, value);
            }
        });
        assertAgrees("the servers", stored, stored.keySet(), expected);
        for (Jvm jvm : jvms) {
            Map<Integer, Long> values = jvm.ask(Jvm.Order.VALUES, name);
            assertThat(values)
                    .as("%s is reachable again after %s", name, lastFault)
                    .isNotNull();
            assertAgrees("a JVM", values, Rows.KEYS, expected);
            // An eviction gives no event, so only what the servers still have says what was to be heard last.
            Map<Integer, Long> heard = jvm.ask(Jvm.Order.HEARD, name);
            assertAgrees(
                    "a listener",
                    heard,
                    heard.keySet().stream().filter(stored::containsKey).toList(),
                    expected);
        }
    }

    private void assertAgrees(
            String who, Map<Integer, Long> values, Collection<Integer> keys, Map<Integer, Long> expected) {
        assertThat(keys.stream().filter(key -> !Objects.equals(values.get(key), expected.get(key))))
                .as("keys of %s on which %s and the source disagree after %s", name, who, lastFault)
                .isEmpty();
    }

    /** Every lock, hold and load has ended, so each entry is a value that may be evicted. */
    private void checkBookkeeping() {
        long keys = 0;
        long bytes = 0;
        for (RedisProcess server : deployment.primaries()) {
            List<String> bookkeeping = server.keys("*}[^:]*");
            long lasting = bookkeeping.stream()
                    .filter(key -> server.call("PTTL", key).equals(-1L))
                    .count();
            Matcher keyspace = KEYSPACE.matcher(server.info("db0"));
            if (keyspace.lookingAt()) {
                assertThat(Long.parseLong(keyspace.group(1)) - Long.parseLong(keyspace.group(2)) - lasting)
                        .as("keys of %s that are still held after %s", name, lastFault)
                        .isZero();
            }
            for (String key : bookkeeping) {
                keys++;
                bytes += server.call("MEMORY", "USAGE", key, "SAMPLES", 0) instanceof Long size ? size : 0;
            }
            assertThat(server.keys("*")).allMatch(key -> key.startsWith("larder:{" + name + ":"));
        }
        assertThat(keys).isLessThanOrEqualTo(MOST_BOOKKEEPING_KEYS);
        assertThat(bytes)
                .isLessThan(Deployment.MAX_MEMORY / 4 * deployment.primaries().size());
        count("most bookkeeping keys", keys);
        count("most bookkeeping bytes", bytes);
    }

    @Override
    public void close() {
        deployment.close();
    }
}
