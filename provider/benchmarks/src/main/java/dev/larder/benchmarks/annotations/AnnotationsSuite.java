package dev.larder.benchmarks.annotations;

import com.google.inject.Guice;
import dev.larder.annotations.guice.CacheAnnotationsModule;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Bench;
import dev.larder.benchmarks.harness.Comparison;
import dev.larder.benchmarks.harness.Operation;
import dev.larder.benchmarks.harness.Resources;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Suite;
import java.util.List;
import java.util.stream.IntStream;
import javax.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;

/** A {@code @CacheResult} hit: Larder's interceptor on Guice, beside Spring's JCache interceptor over each provider. */
public final class AnnotationsSuite implements Suite {
    private static final String SUBJECT = "Guice, Larder";

    /** Few enough for cache2k, which bounds a cache with default settings at 1,802 entries. */
    private static final int PRODUCTS = 1 << 10;

    @Override
    public List<Row> rows() {
        return List.of(
                row("hit, one argument", (prices, product, index) -> prices.of(product)),
                row("hit, two arguments", (prices, product, index) -> prices.of(product, index)));
    }

    @Override
    public void run(Bench bench) {
        List<String> rivals =
                Provider.peerLabels().stream().map(AnnotationsSuite::springOver).toList();
        bench.report(new Comparison(bench.time(rows()), SUBJECT, rivals)
                .table("annotations", "A @CacheResult hit, with default settings"));
    }

    private static String springOver(String provider) {
        return "Spring, " + provider;
    }

    private static Row row(String name, Call call) {
        Row row = Row.named(name).threads(1, 2).extraWarmups(4);
        row.with(SUBJECT, resources -> hits(onGuice(managerOf(Provider.LARDER, resources)), call, resources));
        for (Provider provider : Provider.values()) {
            row.with(
                    springOver(provider.label()),
                    resources -> hits(onSpring(managerOf(provider, resources), resources), call, resources));
        }
        return row;
    }

    private static CacheManager managerOf(Provider provider, Resources resources) {
        CacheManager manager = resources.closeLater(provider.newManager());
        provider.createCache(
                manager, Prices.CACHE, CacheSpec.of(Object.class, Object.class).plain());
        return manager;
    }

    private static Prices onGuice(CacheManager manager) {
        return Guice.createInjector(
                        new CacheAnnotationsModule(),
                        binder -> binder.bind(CacheManager.class).toInstance(manager))
                .getInstance(Prices.class);
    }

    private static Prices onSpring(CacheManager manager, Resources resources) {
        AnnotationConfigApplicationContext context = resources.closeLater(new AnnotationConfigApplicationContext());
        context.register(SpringCaching.class, Prices.class);
        context.registerBean(JCacheCacheManager.class, () -> new JCacheCacheManager(manager));
        context.refresh();
        return context.getBean(Prices.class);
    }

    /** Fills the cache, and voids the measurement if any timed call turns out to have missed. */
    private static Operation hits(Prices prices, Call call, Resources resources) throws Exception {
        String[] products =
                IntStream.range(0, PRODUCTS).mapToObj(i -> "product-" + i).toArray(String[]::new);
        Operation operation = step -> {
            int index = step & (PRODUCTS - 1);
            return call.on(prices, products[index], index);
        };
        for (int step = 0; step < PRODUCTS; step++) {
            operation.run(step);
        }
        resources.closeLater(() -> {
            if (prices.misses() != PRODUCTS) {
                throw new IllegalStateException(prices.misses() + " calls missed, for " + PRODUCTS + " keys.");
            }
        });
        return operation;
    }

    private interface Call {
        String on(Prices prices, String product, int index);
    }

    @EnableCaching
    @Configuration(proxyBeanMethods = false)
    static class SpringCaching {}
}
