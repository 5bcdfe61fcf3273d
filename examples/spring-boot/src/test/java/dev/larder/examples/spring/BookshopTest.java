package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

class BookshopTest {
    @AutoClose
    private static final ConfigurableApplicationContext context = Application.start();

    private final Books books = context.getBean(Books.class);

    @Test
    void aSecondCallIsServedFromTheCacheAndCounted() {
        assertThat(books.find(1)).isSameAs(books.find(1));
        assertThat(books.review(1).join()).isSameAs(books.review(1).join());

        assertThat(context.getBean(Warehouse.class).takeCalls()).isEqualTo(2);
        assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                .contains("name=\"books\",result=\"hit\"} 1.0", "name=\"reviews\",result=\"hit\"} 1.0");
    }

    @Test
    @SuppressWarnings("unchecked") // A class literal has no type arguments.
    void applicationYmlBoundsTheCaches() {
        // snippet: native
        Cache cache = context.getBean(CacheManager.class).getCache("books");
        LarderCache<?, ?> larder = (LarderCache<?, ?>) cache.getNativeCache();
        // end snippet

        assertThat(larder.getConfiguration(LarderConfiguration.class).getMaxEntries())
                .hasValue(5000);
    }
}
