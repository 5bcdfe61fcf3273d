package dev.larder.benchmarks.harness;

import java.util.List;

/**
 * Benchmarks that are run and reported together.
 *
 * <p>A suite needs no registration: the public class {@code dev.larder.benchmarks.things.ThingsSuite}, with a public
 * constructor that takes nothing, is the suite {@code things}.
 *
 * <pre>{@code
 * public final class ThingsSuite implements Suite {
 *     public List<Row> rows() {
 *         Row row = Row.named("get").threads(1, 2);
 *         for (Provider provider : Provider.values()) {
 *             row.with(provider.label(), resources -> {
 *                 CacheManager manager = resources.closeLater(provider.newManager());
 *                 Cache<String, Integer> cache = provider.createCache(
 *                         manager, "things", CacheSpec.of(String.class, Integer.class).maxEntries(100_000));
 *                 String[] keys = ...;
 *                 return step -> cache.get(keys[step & (keys.length - 1)]);
 *             });
 *         }
 *         return List.of(row);
 *     }
 *
 *     public void run(Bench bench) {
 *         Comparison comparison = new Comparison(bench.time(rows()), "Larder", Provider.peerLabels());
 *         bench.report(comparison.table("things", "Things"));
 *     }
 * }
 * }</pre>
 *
 * <p>What is not a rate of operations is a {@link Probe}, or a process made from {@link Bench#javaCommand}, and is
 * reported in a {@link Table} of the suite's own. A server is started in {@link #run}, and its port handed to the
 * measuring JVMs as a system property among the options of {@link Bench#time}.
 */
public interface Suite {
    /**
     * The rows that JMH can time, each under a name of its own. Every measuring JVM calls this again to find its row, so
     * it only describes: the set-up belongs in the {@link Workload}s.
     */
    default List<Row> rows() {
        return List.of();
    }

    /** Measures and reports. This runs in the command's own JVM. */
    void run(Bench bench) throws Exception;
}
