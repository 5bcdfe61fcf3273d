package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.testing.Beans;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.event.EventType;
import javax.cache.management.CacheStatisticsMXBean;
import javax.cache.processor.MutableEntry;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What each operation shows the expiry policy, the statistics, the source and the listeners. Every row runs on a cache
 * with all of them and on caches with few, because those take shorter paths.
 */
class OperationEffectsTest extends CacheTestBase {
    private static final String KEY = "k";

    /** The key holds "old" or nothing, the source holds "loaded", and writes store "new". */
    record Row(String name, boolean present, Consumer<Cache<String, String>> call, String effects, String result) {
        List<String> effectsAmong(String... names) {
            return Stream.of(effects.split(" ", -1))
                    .filter(List.of(names)::contains)
                    .toList();
        }

        boolean loads() {
            return !effectsAmong("load", "loadAll").isEmpty();
        }

        @Override
        public String toString() {
            return name + (present ? " of a present key" : " of an absent key");
        }
    }

    private static final class Table {
        private final List<Row> rows = new ArrayList<>();

        /** Each outcome is the effects, a colon, and the value that the key then has. */
        void add(String name, Consumer<Cache<String, String>> call, String ifPresent, String ifAbsent) {
            rows.add(row(name, true, call, ifPresent));
            rows.add(row(name, false, call, ifAbsent));
        }

        void invoke(String name, Consumer<MutableEntry<String, String>> steps, String ifPresent, String ifAbsent) {
            add("invoke " + name, cache -> cache.invoke(KEY, (e, a) -> run(steps, e)), ifPresent, ifAbsent);
            add("invokeAll " + name, c -> c.invokeAll(Set.of(KEY), (e, a) -> run(steps, e)), ifPresent, ifAbsent);
        }

        private static boolean run(Consumer<MutableEntry<String, String>> steps, MutableEntry<String, String> entry) {
            steps.accept(entry);
            return true;
        }

        private static Row row(String name, boolean present, Consumer<Cache<String, String>> call, String outcome) {
            String[] parts = outcome.split(":", -1);
            return new Row(name, present, call, parts[0], parts[1].isBlank() ? null : parts[1].strip());
        }
    }

    static List<Row> rows() {
        String updated = "update put write UPDATED: new";
        String created = "creation put write CREATED: new";
        String removed = "removal delete REMOVED:";
        String read = "hit access: old";
        String loaded = "miss load creation CREATED: loaded";
        Table table = new Table();
        table.add("get", c -> c.get(KEY), read, loaded);
        table.add("getAll", c -> c.getAll(Set.of(KEY)), read, "miss loadAll creation CREATED: loaded");
        table.add("containsKey", c -> c.containsKey(KEY), ": old", ":");
        table.add("clear", Cache::clear, ":", ":");
        table.add("put", c -> c.put(KEY, "new"), updated, created);
        table.add(
                "putAll",
                c -> c.putAll(Map.of(KEY, "new")),
                "update put writeAll UPDATED: new",
                "creation put writeAll CREATED: new");
        table.add("getAndPut", c -> c.getAndPut(KEY, "new"), "hit " + updated, "miss " + created);
        table.add("putIfAbsent", c -> c.putIfAbsent(KEY, "new"), "hit: old", "miss " + created);
        table.add("replace", c -> c.replace(KEY, "new"), "hit " + updated, "miss:");
        table.add("getAndReplace", c -> c.getAndReplace(KEY, "new"), "hit " + updated, "miss:");
        table.add("replace the right value", c -> c.replace(KEY, "old", "new"), "hit " + updated, "miss:");
        table.add("replace a wrong value", c -> c.replace(KEY, "other", "new"), read, "miss:");
        table.add("remove the right value", c -> c.remove(KEY, "old"), "hit " + removed, "miss:");
        table.add("remove a wrong value", c -> c.remove(KEY, "other"), read, "miss:");
        table.add("remove", c -> c.remove(KEY), removed, "delete:");
        table.add("removeAll(keys)", c -> c.removeAll(Set.of(KEY)), "removal deleteAll REMOVED:", "deleteAll:");
        table.add("removeAll()", Cache::removeAll, "removal deleteAll REMOVED:", ":");
        table.add("getAndRemove", c -> c.getAndRemove(KEY), "hit " + removed, "miss delete:");
        table.add("iteration", Caches::contents, read, ":");
        table.rows.add(Table.row(
                "Iterator.remove", true, c -> Removal.ITERATOR.apply(c, KEY, "old"), "hit access " + removed));
        String filled = "loadAll creation CREATED: loaded";
        table.add("loadAll", c -> Caches.loadAll(c, Set.of(KEY), false), ": old", filled);
        table.add("reload", c -> Caches.loadAll(c, Set.of(KEY), true), "loadAll update UPDATED: loaded", filled);

        Consumer<MutableEntry<String, String>> get = MutableEntry::getValue;
        Consumer<MutableEntry<String, String>> set = entry -> entry.setValue("new");
        Consumer<MutableEntry<String, String>> remove = MutableEntry::remove;
        table.invoke("nothing", entry -> {}, "hit: old", "miss:");
        table.invoke("exists", MutableEntry::exists, "hit: old", "miss:");
        table.invoke("get", get, read, loaded);
        table.invoke("get twice", get.andThen(get), read, loaded);
        table.invoke("set", set, "hit " + updated, "miss " + created);
        table.invoke("set twice", set.andThen(set), "hit " + updated, "miss " + created);
        table.invoke("get, set", get.andThen(set), "hit " + updated, "miss load " + created);
        table.invoke("set, get", set.andThen(get), "hit " + updated, "miss " + created);
        table.invoke("remove", remove, "hit " + removed, "miss delete:");
        table.invoke("get, remove", get.andThen(remove), "hit " + removed, "miss load delete:");
        table.invoke("remove, get", remove.andThen(get), "hit " + removed, "miss delete:");
        table.invoke("set, remove", set.andThen(remove), "hit " + removed, "miss:");
        table.invoke("remove, set", remove.andThen(set), "hit " + updated, "miss " + created);
        return table.rows;
    }

    static Stream<Row> rowsWithoutLoads() {
        return rows().stream().filter(row -> !row.loads());
    }

    static Stream<Row> rowsOfAbsentKeys() {
        return rows().stream().filter(row -> !row.present());
    }

    @ParameterizedTest
    @MethodSource("rows")
    void policyStatisticsSourceAndListenerSeeTheStandardEffects(Row row) {
        ScriptedPolicy policy = new ScriptedPolicy(ScriptedPolicy.millis(1000), null, null);
        Cache<String, String> cache =
                prepare(source.readAndWriteThrough(listened()).setExpiryPolicyFactory(() -> policy), row.present());
        policy.calls.clear();

        row.call().accept(cache);

        assertThat(policy.calls).isEqualTo(row.effectsAmong("creation", "access", "update"));
        assertThat(source.calls())
                .isEqualTo(row.effectsAmong("load", "loadAll", "write", "writeAll", "delete", "deleteAll"));
        assertThat(listener.types().stream().map(EventType::name))
                .isEqualTo(row.effectsAmong("CREATED", "UPDATED", "REMOVED"));
        assertCountsAndResult(cache, row);
    }

    @ParameterizedTest
    @MethodSource("rowsWithoutLoads")
    void cacheWithNothingAttachedCountsTheSame(Row row) {
        Cache<String, String> cache = prepare(strings().setStoreByValue(false), row.present());

        row.call().accept(cache);

        assertCountsAndResult(cache, row);
    }

    @ParameterizedTest
    @MethodSource("rowsOfAbsentKeys")
    void expiredKeyBehavesAsAbsentAndExpiresOnce(Row row) {
        Cache<String, String> cache =
                prepare(source.readThrough(listened()).setExpiry(Expiry.sliding(Duration.ofSeconds(1))), true);
        advanceMillis(1000);

        row.call().accept(cache);

        assertCountsAndResult(cache, row);
        assertThat(Collections.frequency(listener.types(), EventType.EXPIRED)).isLessThan(2);
        assertThat(listener.types()).doesNotContain(EventType.UPDATED, EventType.REMOVED);
    }

    private Cache<String, String> prepare(LarderConfiguration<String, String> configuration, boolean present) {
        Cache<String, String> cache = caches.create(configuration.setStatisticsEnabled(true));
        if (present) {
            cache.put(KEY, "old");
        }
        source.with(KEY, "loaded").forgetCalls();
        listener.forget();
        Beans.statistics(cache).clear();
        return cache;
    }

    private static void assertCountsAndResult(Cache<String, String> cache, Row row) {
        CacheStatisticsMXBean statistics = Beans.statistics(cache);
        assertThat(statistics.getCacheHits()).as("hits").isEqualTo(count(row, "hit"));
        assertThat(statistics.getCacheMisses()).as("misses").isEqualTo(count(row, "miss"));
        assertThat(statistics.getCachePuts()).as("puts").isEqualTo(count(row, "put"));
        assertThat(statistics.getCacheRemovals()).as("removals").isEqualTo(count(row, "removal"));
        assertThat(statistics.getCacheEvictions()).as("evictions").isZero();
        assertThat(Caches.contents(cache).get(KEY)).isEqualTo(row.result());
    }

    private static long count(Row row, String effect) {
        return row.effectsAmong(effect).size();
    }
}
