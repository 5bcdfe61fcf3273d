package dev.larder.benchmarks.caches;

import dev.larder.Expiry;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Resources;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.cache.Cache;
import javax.cache.CacheManager;

/**
 * A cache, its content and its requests, from which rows are made. It starts as String keys in a Zipf pattern and
 * Integer values, all of which fit. Each setter returns a changed copy.
 */
public final class Scenario {
    /** The contender that shows the limit. */
    public static final String MAP = "ConcurrentHashMap";

    public static final String OWN_API = "Caffeine's API";
    public static final String ADAPTIVE = "Larder adaptive";

    private static final int LARGEST_COUNTED = 200_000;

    private int entries;
    private int keySpace;
    private boolean full;
    private boolean equalKeys;
    private boolean sharedCache;
    private Keys keys = Keys.STRING;
    private Values values = Values.INTEGER;
    private Access access = Access.ZIPF;
    private Consumer<CacheSpec<Object, Object>> settings = spec -> {};
    private List<Provider> providers = List.of(Provider.values());

    private Scenario() {}

    /** A cache that holds this many entries, with room for a quarter more. */
    public static Scenario of(int entries) {
        return new Scenario().entries(entries);
    }

    public Scenario entries(int count) {
        return copy(copy -> {
            copy.entries = count;
            copy.keySpace = count;
        });
    }

    /** The cache has no room to spare, and is asked for this many times the keys that it holds. */
    public Scenario full(double timesKeys) {
        return copy(copy -> {
            copy.full = true;
            copy.keySpace = (int) (entries * timesKeys);
        });
    }

    public Scenario keys(Keys kind) {
        return copy(copy -> copy.keys = kind);
    }

    /** Requests use keys that are equal to the stored ones, but are other objects. */
    public Scenario equalKeys() {
        return copy(copy -> copy.equalKeys = true);
    }

    public Scenario values(Values kind) {
        return copy(copy -> copy.values = kind);
    }

    public Scenario access(Access order) {
        return copy(copy -> copy.access = order);
    }

    public Scenario with(Consumer<CacheSpec<Object, Object>> setting) {
        return copy(copy -> copy.settings = settings.andThen(setting));
    }

    /** Rows that {@linkplain Row#sharingJvm share a JVM} also share the first one's cache. */
    public Scenario sharedCache() {
        return copy(copy -> copy.sharedCache = true);
    }

    public Scenario only(Provider... chosen) {
        return copy(copy -> copy.providers = List.of(chosen));
    }

    public Row row(String name, Function<Fixture, Operation> work) {
        Row row = Row.named(name);
        providers.forEach(
                provider -> row.with(provider.label(), resources -> work.apply(fixture(provider, resources))));
        return row;
    }

    public Row rowWithMap(String name, Work work) {
        return row(name, work).with(MAP, onMap(work));
    }

    /** A row with Caffeine's own API, and with the map if nothing is evicted, or else Larder's adaptive policy. */
    public Row rowWithAll(String name, Work work) {
        Row row = row(name, work).with(OWN_API, onOwnApi(work));
        Scenario adaptive = with(CacheSpec::adaptive);
        return full
                ? row.with(ADAPTIVE, resources -> work.apply(adaptive.fixture(Provider.LARDER, resources)))
                : row.with(MAP, onMap(work));
    }

    private Workload onOwnApi(Work work) {
        return resources -> {
            CacheSpec<Object, Object> spec = spec(Provider.CAFFEINE);
            var cache = OwnApi.create(spec);
            resources.closeLater(() -> OwnApi.checkBound(cache, spec.maxEntries));
            return OwnApi.operation(work, cache, inputs(fill(cache::put)));
        };
    }

    /** Where the cache has expiry, the map reads the clock once for each operation, as such a cache has to. */
    private Workload onMap(Work work) {
        return resources -> {
            FilledMap filled = resources.shared(FilledMap.class, () -> {
                ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>();
                return new FilledMap(map, fill(map::put));
            });
            Operation bare = work.onMap(filled.map(), inputs(filled.content()));
            return spec(Provider.LARDER).expiry.kind() == Expiry.Kind.NEVER
                    ? bare
                    : step -> {
                        Object result = bare.run(step);
                        return System.nanoTime() == Long.MAX_VALUE ? null : result;
                    };
        };
    }

    private Fixture fixture(Provider provider, Resources resources) {
        FilledCache filled = sharedCache
                ? resources.shared(FilledCache.class, () -> filledCache(provider, resources))
                : filledCache(provider, resources);
        return new Fixture(provider, filled.spec(), filled.cache(), inputs(filled.content()), resources);
    }

    private CacheSpec<Object, Object> spec(Provider provider) {
        CacheSpec<Object, Object> spec = typedSpec(provider).maxEntries(full ? entries : entries + entries / 4);
        settings.accept(spec);
        return spec;
    }

    private FilledCache filledCache(Provider provider, Resources resources) {
        CacheSpec<Object, Object> spec = spec(provider);
        CacheManager manager = resources.shared(CacheManager.class, () -> resources.closeLater(provider.newManager()));
        String name = "measured-" + Integer.toHexString(System.identityHashCode(spec));
        Cache<Object, Object> cache = provider.createCache(manager, name, spec);
        Content content = fill(cache::put);
        // Some providers divide the bound into segments, so a full cache may lack a few entries.
        int stride = Math.max(1, entries / 100);
        long missing = IntStream.iterate(0, id -> id < entries, id -> id + stride)
                .filter(id -> !cache.containsKey(content.keys().apply(id)))
                .count();
        Claims.require(missing <= (full ? 5 : 0), "holds its entries");
        resources.closeLater(() -> {
            if (full && entries <= LARGEST_COUNTED) {
                Claims.checkBound(cache, entries);
            }
            Claims.check(provider, manager, spec, keys, values);
        });
        return new FilledCache(spec, cache, content);
    }

    @SuppressWarnings("unchecked") // The cache is only given keys and values of these very classes.
    private CacheSpec<Object, Object> typedSpec(Provider provider) {
        Class<?> valueType = values.make().getClass();
        // cache2k refuses an array as the declared type.
        boolean declared = provider != Provider.CACHE2K || !valueType.isArray();

        Class<?> declaredType = declared ? valueType : Object.class;
        CacheSpec<?, ?> spec = CacheSpec.of(keys.make(0).getClass(), declaredType);
        return (CacheSpec<Object, Object>) spec;
    }

    private Content fill(BiConsumer<Object, Object> put) {
        Content content = new Content(
                keys.pool(keySpace),
                Stream.generate(values::make).limit(Inputs.VALUES).toArray());
        for (int id = 0; id < entries; id++) {
            put.accept(content.keys().apply(id), content.values()[id % Inputs.VALUES]);
        }
        return content;
    }

    private Inputs inputs(Content content) {
        IntFunction<Object> requested = equalKeys ? keys.pool(keySpace) : content.keys();
        return new Inputs(
                Arrays.stream(access.ids(keySpace)).mapToObj(requested).toArray(), content.values());
    }

    private Scenario copy(Consumer<Scenario> change) {
        Scenario copy = new Scenario();
        copy.entries = entries;
        copy.keySpace = keySpace;
        copy.full = full;
        copy.equalKeys = equalKeys;
        copy.sharedCache = sharedCache;
        copy.keys = keys;
        copy.values = values;
        copy.access = access;
        copy.settings = settings;
        copy.providers = providers;
        change.accept(copy);
        return copy;
    }

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Content(IntFunction<Object> keys, Object[] values) {}

    private record FilledCache(CacheSpec<Object, Object> spec, Cache<Object, Object> cache, Content content) {}

    private record FilledMap(ConcurrentHashMap<Object, Object> map, Content content) {}
}
