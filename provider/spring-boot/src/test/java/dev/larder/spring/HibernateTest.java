package dev.larder.spring;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import java.net.URI;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;

class HibernateTest {
    private static final String URI = "spring.jpa.properties.hibernate.javax.cache.uri=";

    private final ApplicationContextRunner runner = Contexts.with("DataSource", "HibernateJpa")
            .withPropertyValues(
                    "spring.jpa.hibernate.ddl-auto=create", "spring.jpa.properties.hibernate.generate_statistics=true");

    @Test
    void hibernateKeepsItsRegionsInTheContextsManager() {
        runner.withPropertyValues("larder.caches.authors.max-entries=5").run(context -> {
            SessionFactory sessions =
                    context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
            sessions.inTransaction(session -> session.persist(new Author()));
            sessions.inTransaction(
                    session -> assertThat(session.find(Author.class, 1L).name).isEqualTo("Austen"));

            assertThat(sessions.getStatistics().getSecondLevelCacheHitCount()).isOne();
            assertThat(Contexts.cache(context, "authors")).hasSize(1);
            assertThat(Contexts.settings(context, "authors").getMaxEntries()).hasValue(5);
        });
    }

    @Test
    void aHibernateWithItsOwnFileKeepsItsOwnManager() {
        runner.withPropertyValues(URI + "shop.conf")
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .isEmpty());
    }

    @Test
    void aHibernateWithSpringsFileSharesTheManager() {
        runner.withPropertyValues(URI + "classpath://shop.conf", "spring.cache.jcache.config=classpath:shop.conf")
                .run(context -> assertThat(context.getBean(CacheManager.class).getCacheNames())
                        .contains("authors"));
    }

    @Entity(name = "Author")
    @org.hibernate.annotations.Cache(region = "authors", usage = CacheConcurrencyStrategy.READ_WRITE)
    public static class Author {
        @Id
        long id = 1;

        String name = "Austen";
    }
}
