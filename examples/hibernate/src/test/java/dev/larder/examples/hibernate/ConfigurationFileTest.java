package dev.larder.examples.hibernate;

import static dev.larder.examples.hibernate.Library.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.LarderCache;
import java.time.Duration;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationFileTest {
    @ParameterizedTest
    @ValueSource(strings = {"ehcache.xml", "/ehcache.xml", "classpath://ehcache.xml", "caffeine.conf"})
    void aPeersFileKeepsItsBoundAndExpiry(String uri) {
        try (SessionFactory factory = Library.open(Map.of(Regions.URI, uri))) {
            assertThat(statementsToFind(factory, 1, 2)).isEqualTo(2);
            assertThat(statementsToFind(factory, 1, 2)).isZero();
            assertThat(statementsToFind(factory, 3)).isOne();

            LarderCache<Object, Object> books = Regions.of(factory).cache(Book.class.getName());
            assertThat(books.metrics().entries())
                    .as("the third book displaces another")
                    .isEqualTo(2);
            assertThat(books.metrics().itemHits()).isPositive();
            assertThat(books.getEntry(books.iterator().next().getKey())
                            .timeLeft()
                            .orElseThrow())
                    .isBetween(Duration.ofMinutes(20), Duration.ofMinutes(30));
        }
    }

    private static long statementsToFind(SessionFactory factory, long... ids) {
        long statements = 0;
        for (long id : ids) {
            statements += read(factory, session -> session.find(Book.class, id)).statements();
        }
        return statements;
    }
}
