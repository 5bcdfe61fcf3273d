package dev.larder.benchmarks.spring;

import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Figures;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Resources;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import dev.larder.spring.LarderAutoConfiguration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Hits through the starter and through Spring's {@code CaffeineCacheManager}, both set up from one Caffeine spec. */
public final class SpringSuite implements Suite {
    private static final String LARDER = "Larder";
    private static final String CAFFEINE = "Caffeine";
    private static final String SPEC = "maximumSize=10000,expireAfterWrite=10m";

    /** Caffeine notes no reads until a cache is half full, so each row comes on both sides of that. */
    private static final List<Integer> ENTRIES = List.of(1 << 10, 1 << 13);

    @Override
    public List<Row> rows() {
        return ENTRIES.stream().flatMap(SpringSuite::rowsOf).toList();
    }

    private static Stream<Row> rowsOf(int entries) {
        Long[] ids = IntStream.range(0, entries).mapToObj(id -> 1000L + id).toArray(Long[]::new);
        return Stream.of(
                method(ids, "@Cacheable", false, Titles::plain),
                method(ids, "@Cacheable, sync", false, Titles::sync),
                method(
                        ids,
                        "@Cacheable future",
                        true,
                        (titles, id) -> titles.future(id).join()),
                method(
                        ids,
                        "@Cacheable future, sync",
                        true,
                        (titles, id) -> titles.syncFuture(id).join()),
                cacheAlone(ids, "Cache.get", SPEC),
                cacheAlone(ids, "Cache.get, no expiry", "maximumSize=10000"));
    }

    @Override
    public void run(Bench bench) {
        bench.report(new Comparison(bench.time(rows()), LARDER, List.of(CAFFEINE))
                .table("spring", "A hit under Spring")
                .note("Both have the spec `" + SPEC + "`, store by reference, and count nothing.")
                .note("Caffeine is in its asynchronous mode only for the futures, which need it."));
    }

    private static Row method(Long[] ids, String name, boolean async, BiFunction<Titles, Long, String> call) {
        Row row = row(ids, name).extraWarmups(12);
        for (String contender : List.of(LARDER, CAFFEINE)) {
            row.with(contender, resources -> {
                Titles titles = fill(ids, start(contender, SPEC, async, resources), call, resources);
                return step -> call.apply(titles, idAt(ids, step));
            });
        }
        return row;
    }

    private static Row cacheAlone(Long[] ids, String name, String spec) {
        Row row = row(ids, name);
        for (String contender : List.of(LARDER, CAFFEINE)) {
            row.with(contender, resources -> {
                ApplicationContext context = start(contender, spec, false, resources);
                fill(ids, context, Titles::plain, resources);
                return gets(
                        ids,
                        Objects.requireNonNull(
                                context.getBean(CacheManager.class).getCache("plain")));
            });
        }
        return row;
    }

    private static Operation gets(Long[] ids, Cache cache) {
        return step -> Objects.requireNonNull(cache.get(idAt(ids, step))).get();
    }

    private static Row row(Long[] ids, String name) {
        return Row.named(Figures.whole(ids.length) + " entries: " + name);
    }

    private static Long idAt(Long[] ids, int step) {
        return ids[step & (ids.length - 1)];
    }

    private static ApplicationContext start(String contender, String spec, boolean async, Resources resources) {
        AnnotationConfigApplicationContext context = resources.closeLater(new AnnotationConfigApplicationContext());
        context.register(Titles.class);
        if (contender.equals(LARDER)) {
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("benchmark", Map.of("spring.cache.caffeine.spec", spec)));
            context.register(Starter.class);
        } else {
            CaffeineCacheManager manager = new CaffeineCacheManager();
            manager.setCacheSpecification(spec);
            manager.setAsyncCacheMode(async);
            context.registerBean(CacheManager.class, () -> manager);
        }
        context.refresh();
        return context;
    }

    /** Fills the cache, and voids the measurement if any timed call turns out to have missed. */
    private static Titles fill(
            Long[] ids, ApplicationContext context, BiFunction<Titles, Long, String> call, Resources resources) {
        Titles titles = context.getBean(Titles.class);
        for (Long id : ids) {
            Objects.requireNonNull(call.apply(titles, id));
        }
        resources.closeLater(() -> {
            if (titles.runs() != ids.length) {
                throw new IllegalStateException(titles.runs() + " calls missed, for " + ids.length + " keys.");
            }
        });
        return titles;
    }

    @ImportAutoConfiguration(LarderAutoConfiguration.class)
    static class Starter {}
}
