package dev.larder.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;

class EhcacheFileTest {
    @Test
    void anEhcacheFileKeepsItsMeaning() {
        try (var context = Application.startWithoutStarter("spring.cache.jcache.config=classpath:ehcache.xml")) {
            Books books = context.getBean(Books.class);

            assertThat(books.find(1)).as("stored by reference").isSameAs(books.find(1));
            books.find(2);
            books.find(1);

            assertThat(context.getBean(Warehouse.class).takeCalls()).isEqualTo(3);
            var evictions =
                    context.getBean(MeterRegistry.class).get("cache.evictions").tag("cache", "books");
            assertThat(evictions.functionCounter().count()).isEqualTo(2);
            assertThatIllegalArgumentException()
                    .as("caches are made on demand only on request")
                    .isThrownBy(() -> context.getBean(Categories.class).path("Crime"))
                    .withMessageContaining("Cannot find cache named 'paths'");
        }
    }
}
