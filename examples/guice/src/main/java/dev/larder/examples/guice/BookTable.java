package dev.larder.examples.guice;

import jakarta.inject.Singleton;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stands in for a database, and counts the reads that reach it. */
@Singleton
public class BookTable {
    private final Map<String, Book> rows = new ConcurrentHashMap<>();
    private final AtomicInteger reads = new AtomicInteger();

    @Nullable
    Book select(String isbn) {
        reads.incrementAndGet();
        return rows.get(isbn);
    }

    void upsert(String isbn, Book book) {
        rows.put(isbn, book);
    }

    void delete(String isbn) {
        rows.remove(isbn);
    }

    void discountAll(int cents) {
        rows.replaceAll((isbn, book) -> new Book(isbn, book.title(), book.cents() - cents));
    }

    int reads() {
        return reads.get();
    }
}
