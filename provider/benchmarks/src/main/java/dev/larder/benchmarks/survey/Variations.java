package dev.larder.benchmarks.survey;

import dev.larder.Expiry;
import dev.larder.benchmarks.caches.Access;
import dev.larder.benchmarks.caches.AfterWrite;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Keys;
import dev.larder.benchmarks.caches.Listening;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Values;
import dev.larder.benchmarks.caches.Work;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Row;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The survey's base case with one thing changed: the keys, their order, the values or the configuration. */
final class Variations {
    /** Starts the name of each row whose cache has expiry. */
    static final String EXPIRING = "custom ExpiryPolicy";

    private Variations() {}

    static List<Row> rows(Scenario base) {
        return Stream.of(keys(base), access(base), values(base), configurations(base))
                .flatMap(rows -> rows)
                .toList();
    }

    private static Stream<Row> keys(Scenario base) {
        return Stream.of(Keys.values())
                .map(keys -> base.keys(keys).equalKeys().row("equal " + keys.label() + " keys: get", Work.GET));
    }

    /** Where the hit rate decides, Larder has its adaptive policy. */
    private static Stream<Row> access(Scenario lru) {
        Scenario base = lru.with(CacheSpec::adaptive);
        return Stream.of(
                base.full(2).access(Access.UNIFORM).row("uniform over twice the bound: get or put", Work.GET_OR_PUT),
                base.full(1.25).access(Access.LOOP).row("loop over 1.25 times the bound: get or put", Work.GET_OR_PUT),
                base.full(10).access(Access.SCAN).row("Zipf with scans: get or put", Work.GET_OR_PUT));
    }

    private static Stream<Row> values(Scenario base) {
        Scenario copying = base.with(CacheSpec::byValue);
        return Stream.of(
                        getAndPut(copying, Values.INTEGER),
                        getAndPut(copying.entries(64), Values.MEGABYTE).map(row -> row.jvmOptions(Bench.heap(1_024))),
                        getAndPut(copying.entries(100), Values.RECORDS).map(row -> row.extraWarmups(2)),
                        getAndPut(copying.entries(10_000), Values.SELF_WRITING).map(row -> row.extraWarmups(2)))
                .flatMap(rows -> rows);
    }

    private static Stream<Row> configurations(Scenario base) {
        Scenario plain = base.with(CacheSpec::plain);
        Scenario custom = base.with(
                spec -> spec.expiry(Expiry.absolute(Duration.ofMinutes(10))).customPolicy(AfterWrite::lasting));
        Scenario weighed = base.full(10)
                .values(Values.KILOBYTE)
                .with(spec -> spec.maxBytes(SurveySuite.BASE_ENTRIES * 1_024L).adaptive())
                .only(Provider.LARDER, Provider.CACHE2K, Provider.CAFFEINE);
        return Stream.of(
                        getAndPut("plain configuration, Strings", plain.values(Values.STRING)),
                        Stream.of(plain.entries(10_000)
                                .keys(Keys.ENTITY)
                                .equalKeys()
                                .values(Values.ORDER)
                                .row("plain configuration, entities: 75/25 mix", Work.MIX)
                                .extraWarmups(2)),
                        getAndPut(EXPIRING, custom),
                        Stream.of(
                                weighed.row("byte bound: get or put, evicting", Work.GET_OR_PUT),
                                base.with(CacheSpec::takesListeners)
                                        .row("asynchronous listener: put", Listening::asynchronously)
                                        .extraWarmups(2)))
                .flatMap(rows -> rows);
    }

    private static Stream<Row> getAndPut(Scenario copying, Values values) {
        return getAndPut(values.label() + " by value", copying.values(values));
    }

    /** The JIT still inlines a call that has two receivers, so two rows can share a JVM at no cost. */
    private static Stream<Row> getAndPut(String name, Scenario scenario) {
        Scenario shared = scenario.sharedCache();
        return Stream.of(shared.row(name + ": get", Work.GET), shared.row(name + ": put", Work.PUT))
                .map(row -> row.sharingJvm(name));
    }
}
