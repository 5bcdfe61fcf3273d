package dev.larder.examples.spring;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;

/** Spring's own annotations. */
@Service
public class Books {
    private final Warehouse warehouse;

    Books(Warehouse warehouse) {
        this.warehouse = warehouse;
    }

    // snippet: annotations
    @Cacheable("books")
    public @Nullable Book find(int id) {
        return warehouse.book(id);
    }

    @CachePut(cacheNames = "books", key = "#book.id")
    public Book save(Book book) {
        warehouse.store(book);
        return book;
    }

    @CacheEvict("books")
    public void delete(int id) {
        warehouse.discard(id);
    }
    // end snippet

    // snippet: future
    @Cacheable(cacheNames = "reviews", sync = true)
    public CompletableFuture<String> review(int id) {
        return warehouse.requestReview(id);
    }
    // end snippet
}
