package dev.larder.examples.hibernate;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.hibernate.KeyType;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Reads an entity, a collection, a natural id and a query twice each, and counts the SQL statements. */
public final class Library {
    static final Function<Session, String> ENTITY =
            session -> session.find(Author.class, 1L).getName();

    static final Function<Session, List<String>> COLLECTION =
            session -> session.find(Author.class, 1L).getBooks().stream()
                    .map(Book::getTitle)
                    .toList();

    static final Function<Session, String> NATURAL_ID =
            session -> session.find(Book.class, "M-1", KeyType.NATURAL).getTitle();

    static final Function<Session, List<String>> QUERY = Library::titles;

    /** Held here, since a logger that nobody holds forgets its level. */
    private static final Logger HIBERNATE_LOG = Logger.getLogger("org.hibernate");

    private Library() {}

    public static void main(String[] args) {
        try (SessionFactory factory = open(Map.of())) {
            readTwice(factory, "Entity", ENTITY);
            readTwice(factory, "Collection", COLLECTION);
            readTwice(factory, "Natural id", NATURAL_ID);
            readTwice(factory, "Query", QUERY);
        }
    }

    /** Starts Hibernate from hibernate.properties and the overrides, with a filled database and empty caches. */
    static SessionFactory open(Map<String, String> overrides) {
        HIBERNATE_LOG.setLevel(Level.SEVERE);
        Configuration configuration = new Configuration().addAnnotatedClasses(Author.class, Book.class);
        overrides.forEach(configuration::setProperty);
        SessionFactory factory = configuration.buildSessionFactory();
        factory.inTransaction(session -> {
            session.persist(new Author(1, "Jane Austen", new Book(1, "A-1", "Emma"), new Book(2, "A-2", "Persuasion")));
            session.persist(new Author(2, "Herman Melville", new Book(3, "M-1", "Moby-Dick")));
        });
        factory.getCache().evictAll();
        return factory;
    }

    // snippet: query
    static List<String> titles(Session session) {
        return session.createSelectionQuery("select title from Book order by id", String.class)
                .setCacheable(true)
                .getResultList();
    }
    // end snippet

    /** Reads in a session of its own, so that only the second-level cache can save a statement. */
    static <T> Read<T> read(SessionFactory factory, Function<Session, T> work) {
        long before = factory.getStatistics().getPrepareStatementCount();
        T result = factory.fromTransaction(work);
        return new Read<>(result, factory.getStatistics().getPrepareStatementCount() - before);
    }

    private static void readTwice(SessionFactory factory, String what, Function<Session, ?> work) {
        Read<?> first = read(factory, work);
        Read<?> second = read(factory, work);
        System.out.println(what + " " + second.result() + ": SQL statements " + first.statements() + ", then "
                + second.statements());
    }

    record Read<T>(T result, long statements) {}
}
