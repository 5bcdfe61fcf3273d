package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderConfiguration;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import javax.cache.CacheManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.jcache.JCacheCacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** Larder as a plain JCache provider, behind Boot's own set-up. */
class WithoutStarterTest {
    @AutoClose
    private static final ConfigurableApplicationContext context = Application.startWithoutStarter();

    private final Books books = context.getBean(Books.class);
    private final Stock stock = context.getBean(Stock.class);
    private final Warehouse warehouse = context.getBean(Warehouse.class);
    private final CacheManager manager = context.getBean(CacheManager.class);
    private final PrometheusMeterRegistry registry = context.getBean(PrometheusMeterRegistry.class);

    @BeforeEach
    void startEmpty() {
        manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
        warehouse.takeCalls();
    }

    @Test
    void aSecondCallIsServedFromTheCache() {
        assertThat(books.find(1).title()).isEqualTo("Emma");
        assertThat(books.find(1).title()).isEqualTo("Emma");
        assertThat(warehouse.takeCalls()).isOne();
    }

    @Test
    void aNullResultIsCached() {
        assertThat(books.find(404)).isNull();
        assertThat(books.find(404)).isNull();
        assertThat(warehouse.takeCalls()).isOne();
    }

    @Test
    void aCallerThatChangesItsResultDoesNotChangeTheCache() {
        books.find(1).tags().add("first caller");
        books.find(1).tags().add("second caller");

        assertThat(books.find(1).tags()).containsExactly("paperback");
    }

    @Test
    void springsPutAndEvictReachTheCache() {
        Book saved = books.save(new Book(3, "Dracula", List.of()));
        assertThat(books.find(3)).isEqualTo(saved);
        assertThat(warehouse.takeCalls()).isZero();

        books.delete(3);
        assertThat(books.find(3)).isNull();
    }

    @Test
    void jcacheAnnotationsReachTheCache() {
        assertThat(stock.copies(1, "Bath")).isEqualTo(4);
        stock.counted(1, "Bath", 9);
        assertThat(stock.copies(1, "Bath")).isEqualTo(9);
        assertThat(warehouse.takeCalls()).isOne();

        stock.sold(1, "Bath");
        assertThat(stock.copies(1, "Bath")).isEqualTo(4);
        assertThat(warehouse.takeCalls()).isOne();

        stock.restocked();
        assertThat(manager.getCache("stock")).isEmpty();
    }

    @Test
    void nestedSynchronisedCallsFillTheirOwnCache() {
        Categories categories = context.getBean(Categories.class);

        assertThat(categories.path("Classics")).isEqualTo("Books > Fiction > Classics");
        assertThat(warehouse.takeCalls()).isEqualTo(3);
        assertThat(categories.path("Crime")).isEqualTo("Books > Fiction > Crime");
        assertThat(warehouse.takeCalls()).isOne();
    }

    @Test
    void springsCacheInterfaceWorks() {
        Cache cache = context.getBean(JCacheCacheManager.class).getCache("stock");

        assertThat(cache.putIfAbsent("key", "first")).isNull();
        assertThat(cache.putIfAbsent("key", "second").get()).isEqualTo("first");
        assertThat(cache.invalidate()).isTrue();
        assertThat(cache.invalidate()).isFalse();
    }

    @Test
    void theFileBoundsDeclaredCachesAndThoseThatBootCreates() {
        assertThat(maxEntries("books")).isEqualTo(5000);
        assertThat(maxEntries("stock")).isEqualTo(1000);
    }

    @Test
    void aCacheMadeOnDemandHasTheDefaultsAndMeters() {
        String name = Stock.class.getName() + ".isAvailable(int,java.lang.String)";
        assertThat(manager.getCacheNames()).doesNotContain(name);

        assertThat(stock.isAvailable(1, "Bath")).isTrue();
        assertThat(stock.isAvailable(1, "Bath")).isTrue();

        assertThat(warehouse.takeCalls()).isOne();
        assertThat(maxEntries(name)).isEqualTo(1000);
        String tags = "{cache=\"" + name + "\",cache_manager=\"cacheManager\",name=\"" + name + "\"";
        assertThat(registry.scrape())
                .contains("cache_gets_total" + tags + ",result=\"hit\"} 1.0", "cache_removals" + tags + "} 0.0");
    }

    @Test
    void bootsMetersAndLardersAreOneSet() {
        var hits = registry.get("cache.gets").tags("cache", "books", "result", "hit");
        double before = hits.functionCounter().count();

        books.find(1);
        books.find(1);

        assertThat(hits.meters()).hasSize(1);
        assertThat(hits.functionCounter().count()).isEqualTo(before + 1);
        assertThat(registry.scrape())
                .contains("cache_size{cache=\"books\",cache_manager=\"cacheManager\",name=\"books\"} 1.0");
    }

    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    private long maxEntries(String name) {
        return manager.getCache(name)
                .getConfiguration(LarderConfiguration.class)
                .getMaxEntries()
                .orElseThrow();
    }
}
