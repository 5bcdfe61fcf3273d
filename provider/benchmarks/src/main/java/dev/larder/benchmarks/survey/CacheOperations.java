package dev.larder.benchmarks.survey;

import dev.larder.benchmarks.caches.Access;
import dev.larder.benchmarks.caches.BulkWork;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Claims;
import dev.larder.benchmarks.caches.Fixture;
import dev.larder.benchmarks.caches.Inputs;
import dev.larder.benchmarks.caches.Listening;
import dev.larder.benchmarks.caches.Scenario;
import dev.larder.benchmarks.caches.Values;
import dev.larder.benchmarks.caches.Work;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Row;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.processor.EntryProcessor;

/** Every operation of {@link Cache}, in the survey's base case. */
final class CacheOperations {
    private static final int EMPTIED_ENTRIES = 10_000;

    private CacheOperations() {}

    static List<Row> rows(Scenario base) {
        Scenario shared = base.sharedCache();
        return Stream.of(
                        Stream.of(
                                base.row("get", Work.GET).threads(1, 2, 16),
                                base.row("put", Work.PUT).threads(1, 2, 16),
                                base.full(10)
                                        .with(CacheSpec::adaptive)
                                        .row("get or put, evicting", Work.GET_OR_PUT)
                                        .threads(1, 2, 16)),
                        reads(shared).map(row -> row.sharingJvm("reads")),
                        writes(shared).map(row -> row.sharingJvm("writes")),
                        bulk(shared).map(row -> row.sharingJvm("bulk")),
                        throughSource(base).map(row -> row.sharingJvm("source")),
                        wholeCache(base.entries(EMPTIED_ENTRIES).access(Access.LOOP))
                                .map(row -> row.sharingJvm("whole cache")))
                .flatMap(rows -> rows)
                .toList();
    }

    private static Stream<Row> reads(Scenario base) {
        EntryProcessor<Object, Object, Object> read = (entry, arguments) -> entry.getValue();
        Object[] noArguments = {};
        return Stream.of(
                base.row("containsKey", of((cache, in) -> step -> cache.containsKey(in.key(step)))),
                base.row("get, miss", of((cache, in) -> {
                    Inputs absent = in.absent();
                    return step -> cache.get(absent.key(step));
                })),
                base.row("invoke, reading", of((cache, in) -> step -> cache.invoke(in.key(step), read, noArguments))));
    }

    private static Stream<Row> writes(Scenario base) {
        return Stream.of(
                base.row(
                        "putIfAbsent, present",
                        of((cache, in) -> step -> cache.putIfAbsent(in.key(step), in.value(step)))),
                base.row("getAndPut", of((cache, in) -> step -> cache.getAndPut(in.key(step), in.value(step)))),
                base.row("replace", of((cache, in) -> step -> cache.replace(in.key(step), in.value(step)))),
                base.row(
                        "replace if equal",
                        of((cache, in) -> step -> cache.replace(in.key(step), in.value(0), in.value(step)))),
                base.row("getAndReplace", of((cache, in) -> step -> cache.getAndReplace(in.key(step), in.value(step)))),
                base.row("invoke, writing", Work.INVOKE),
                base.row("remove, put", Work.REMOVE_AND_INSERT),
                base.row("remove if equal, putIfAbsent", of((cache, in) -> step -> {
                    cache.remove(in.key(step), in.value(0));
                    return cache.putIfAbsent(in.key(step), in.value(step));
                })),
                base.row("getAndRemove, put", of((cache, in) -> step -> {
                    Object removed = cache.getAndRemove(in.key(step));
                    cache.put(in.key(step), in.value(step));
                    return removed;
                })));
    }

    private static Stream<Row> bulk(Scenario base) {
        return Stream.of(
                base.row("getAll of 100", BulkWork::getAll),
                base.row("putAll of 100", BulkWork::putAll),
                base.row("invokeAll of 100", BulkWork::invokeAll),
                base.row("removeAll of 100", BulkWork::removeAll));
    }

    private static Stream<Row> throughSource(Scenario base) {
        Scenario backed = base.full(10)
                .with(spec -> spec.readThrough(Values.INTEGER.make()))
                .with(CacheSpec::writeThrough)
                .sharedCache();
        return Stream.of(
                backed.row("get, read-through", Work.GET),
                backed.row("put, write-through", Work.PUT),
                backed.row("loadAll of 100", BulkWork::loadAll));
    }

    private static Stream<Row> wholeCache(Scenario small) {
        return Stream.of(
                small.row("iterator over 10,000", of((cache, in) -> step -> Claims.count(cache))),
                small.row("removeAll of all 10,000", emptying(Cache::removeAll)),
                small.row("clear of 10,000", emptying(Cache::clear)),
                small.with(CacheSpec::takesListeners).row("register and deregister a listener", of((cache, in) -> {
                    CacheEntryListenerConfiguration<Object, Object> listener = new Listening(true).configuration();
                    return step -> {
                        cache.registerCacheEntryListener(listener);
                        cache.deregisterCacheEntryListener(listener);
                        return null;
                    };
                })),
                small.row("getCache", of((cache, in) -> {
                    CacheManager manager = cache.getCacheManager();
                    String name = cache.getName();
                    return step -> manager.getCache(name);
                })),
                small.row("createCache and close", fixture -> step -> {
                            fixture.provider()
                                    .createCache(fixture.cache().getCacheManager(), "brief-" + step, fixture.spec())
                                    .close();
                            return null;
                        })
                        .extraWarmups(3));
    }

    private static Function<Fixture, Operation> emptying(Consumer<Cache<Object, Object>> empty) {
        return of((cache, in) -> new Operation.AfterReset(
                () -> {
                    for (int step = 0; step < EMPTIED_ENTRIES; step++) {
                        cache.put(in.key(step), in.value(step));
                    }
                },
                step -> {
                    empty.accept(cache);
                    return null;
                }));
    }

    private static Function<Fixture, Operation> of(BiFunction<Cache<Object, Object>, Inputs, Operation> work) {
        return fixture -> work.apply(fixture.cache(), fixture.inputs());
    }
}
