package dev.larder.examples.hibernate;

import static dev.larder.examples.hibernate.Library.COLLECTION;
import static dev.larder.examples.hibernate.Library.ENTITY;
import static dev.larder.examples.hibernate.Library.NATURAL_ID;
import static dev.larder.examples.hibernate.Library.QUERY;
import static dev.larder.examples.hibernate.Library.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.examples.hibernate.Library.Read;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.cache.CacheManager;
import javax.cache.Caching;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LibraryTest {
    @AutoClose
    private final SessionFactory factory = Library.open(Map.of());

    @Test
    void entitiesCollectionsNaturalIdsAndQueriesNeedNoSqlTheSecondTime() {
        assertReadOnce(ENTITY, "Jane Austen");
        assertReadOnce(COLLECTION, List.of("Emma", "Persuasion"));
        assertReadOnce(NATURAL_ID, "Moby-Dick");
        assertReadOnce(QUERY, List.of("Emma", "Persuasion", "Moby-Dick"));
    }

    @Test
    void aCommittedUpdateIsServedFromTheCache() {
        factory.inTransaction(session -> session.find(Author.class, 1L).setName("J. Austen"));

        assertThat(read(factory, ENTITY)).isEqualTo(new Read<>("J. Austen", 0));
    }

    @Test
    void aRolledBackUpdateIsNeverServed() {
        try (Session session = factory.openSession()) {
            session.beginTransaction();
            session.find(Author.class, 1L).setName("Nobody");
            session.flush();
            // The row's soft lock sends other sessions to the database.
            assertThat(read(factory, ENTITY)).isEqualTo(new Read<>("Jane Austen", 1));
            session.getTransaction().rollback();
        }

        assertThat(read(factory, ENTITY).result()).isEqualTo("Jane Austen");
    }

    @Test
    void aNewBookReachesTheCachedCollectionAndQuery() {
        read(factory, COLLECTION);
        read(factory, QUERY);

        factory.inTransaction(
                session -> session.find(Author.class, 1L).getBooks().add(new Book(4, "A-3", "Sanditon")));

        assertReadOnce(COLLECTION, List.of("Emma", "Persuasion", "Sanditon"));
        assertReadOnce(QUERY, List.of("Emma", "Persuasion", "Moby-Dick", "Sanditon"));
    }

    @Test
    void theFileBoundsRegionsThatHibernateCreates() {
        Regions regions = Regions.of(factory);

        assertThat(regions.configuration(Book.class.getName()).getMaxEntries()).hasValue(50_000);
        assertThat(regions.configuration(Author.class.getName()).getMaxEntries())
                .hasValue(10_000);
        assertThat(regions.configuration(Author.class.getName() + ".books").getMaxEntries())
                .hasValue(10_000);
        assertThat(regions.configuration(Author.class.getName()).isStoreByValue())
                .isTrue();
    }

    @Test
    void theProviderHandsOutAFreshManagerOnceHibernateHasClosedIts() {
        CacheManager used = Regions.of(factory).manager();

        factory.close();

        assertThat(used.isClosed()).isTrue();
        try (CacheManager fresh = Caching.getCachingProvider().getCacheManager(used.getURI(), used.getClassLoader())) {
            assertThat(fresh.isClosed()).isFalse();
        }
    }

    private <T> void assertReadOnce(Function<Session, T> work, T expected) {
        assertThat(read(factory, work)).isEqualTo(new Read<>(expected, 1));
        assertThat(read(factory, work)).isEqualTo(new Read<>(expected, 0));
    }
}
