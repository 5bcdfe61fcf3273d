package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.redis.testing.Eventually;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;
import org.hibernate.cfg.Configuration;
import org.hibernate.stat.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.cache.jcache.JCacheCache;

/** What Spring and Hibernate put into a cache is allowed with no setting. */
class FrameworkClassesTest extends OnOwnServer {
    @Entity(name = "Book")
    @NaturalIdCache
    @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
    static class Book {
        @Id
        long id = 1;

        @NaturalId
        String isbn = "isbn";

        @Version
        int version;

        String title = "first";
        LocalDate printed = LocalDate.of(2020, 1, 1);

        @ElementCollection
        @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
        Set<String> tags = new HashSet<>(Set.of("tag"));
    }

    @Embeddable
    record ShelfId(String room, int number) implements Serializable {}

    @Entity(name = "Shelf")
    @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
    static class Shelf {
        @EmbeddedId
        ShelfId id = new ShelfId("hall", 1);

        @OneToMany
        @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
        List<Book> books = new ArrayList<>();

        @ElementCollection
        @org.hibernate.annotations.Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
        Map<String, String> labels = new HashMap<>(Map.of("topic", "tea"));
    }

    @Test
    void hibernatesCollectionsMayBePartsOfKeysAndOfQueryResults(@TempDir Path directory) throws IOException {
        try (SessionFactory sessions = sessions(directory.resolve("one.conf"))) {
            sessions.inTransaction(session -> {
                Shelf shelf = new Shelf();
                shelf.books.add(new Book());
                session.persist(shelf.books.get(0));
                session.persist(shelf);
            });
            Statistics statistics = sessions.getStatistics();
            Eventually.passes(() -> {
                statistics.clear();
                sessions.inTransaction(FrameworkClassesTest::readCollections);
                assertThat(statistics.getQueryCacheHitCount()).isEqualTo(3);
            });
        }
    }

    private static void readCollections(Session session) {
        Shelf shelf = session.find(Shelf.class, new ShelfId("hall", 1));
        Book book = shelf.books.get(0);
        assertThat(shelf.labels).containsEntry("topic", "tea");
        assertThat(session.createSelectionQuery("from Book b join fetch b.tags", Book.class)
                        .setCacheable(true)
                        .list())
                .containsExactly(book);
        assertThat(session.createSelectionQuery(
                                "select b.title from Book b join b.tags t where t in :tags", String.class)
                        .setParameter("tags", book.tags)
                        .setCacheable(true)
                        .list())
                .containsExactly("first");
        assertThat(session.createSelectionQuery("from Shelf s join fetch s.books b where b in :books", Shelf.class)
                        .setParameter("books", shelf.books)
                        .setCacheable(true)
                        .list())
                .containsExactly(shelf);
    }

    @Test
    void springsKeysAndNullsAreShared() {
        new JCacheCache(node()).put(new SimpleKey("a", List.of(1)), null);

        assertThat(new JCacheCache(node()).get(new SimpleKey("a", new ArrayList<>(List.of(1)))))
                .isNotNull()
                .matches(cached -> cached.get() == null);
    }

    @Test
    void hibernatesEntitiesCollectionsNaturalIdsAndQueriesAreShared(@TempDir Path directory) throws IOException {
        try (SessionFactory one = sessions(directory.resolve("one.conf"));
                SessionFactory other = sessions(directory.resolve("other.conf"))) {
            one.inTransaction(session -> session.persist(new Book()));
            one.inTransaction(session -> session.find(Book.class, 1L).title = "second");
            // Hibernate trusts an entry only in sessions that began after it was written, by its own coarse clock.
            Statistics statistics = other.getStatistics();
            Eventually.passes(() -> {
                readEverything(one);
                statistics.clear();
                readEverything(other);
                assertThat(statistics.getPrepareStatementCount()).isZero();
            });
            assertThat(statistics.getQueryCacheHitCount()).isEqualTo(2);
            assertThat(statistics.getSecondLevelCacheHitCount()).isPositive();
        }
    }

    private static void readEverything(SessionFactory sessions) {
        sessions.inTransaction(session -> {
            Book book = session.find(Book.class, "isbn", org.hibernate.KeyType.NATURAL);
            assertThat(book.title).isEqualTo("second");
            assertThat(book.tags).containsExactly("tag");
            assertThat(session.createSelectionQuery("from Book where printed = :day", Book.class)
                            .setParameter("day", book.printed)
                            .setCacheable(true)
                            .list())
                    .containsExactly(book);
            assertThat(session.createSelectionQuery("select title from Book where id in :ids", String.class)
                            .setParameter("ids", List.of(1L, 2L))
                            .setCacheable(true)
                            .list())
                    .containsExactly("second");
        });
    }

    private SessionFactory sessions(Path file) throws IOException {
        Files.writeString(file, "larder.defaults.redis { timeout = 20s, uri = \"" + redis.uri() + "\" }");
        return new Configuration()
                .addAnnotatedClass(Book.class)
                .addAnnotatedClass(Shelf.class)
                .setProperty("hibernate.connection.url", "jdbc:h2:mem:" + nodes.cacheName())
                .setProperty("hibernate.hbm2ddl.auto", "update")
                .setProperty("hibernate.cache.region.factory_class", "jcache")
                .setProperty("hibernate.cache.use_query_cache", "true")
                .setProperty("hibernate.generate_statistics", "true")
                .setProperty("hibernate.javax.cache.missing_cache_strategy", "create")
                .setProperty("hibernate.javax.cache.uri", file.toUri().toString())
                .buildSessionFactory();
    }
}
