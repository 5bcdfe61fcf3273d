package dev.larder.examples.guice;

import jakarta.inject.Inject;
import javax.cache.annotation.CacheDefaults;
import javax.cache.annotation.CachePut;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheRemoveAll;
import javax.cache.annotation.CacheResult;
import javax.cache.annotation.CacheValue;
import org.jspecify.annotations.Nullable;

/** A repository with one method for each annotation. */
// snippet: service
@CacheDefaults(cacheName = "books")
public class Books {
    private final BookTable table;

    @Inject
    Books(BookTable table) {
        this.table = table;
    }

    @CacheResult
    public @Nullable Book find(String isbn) {
        return table.select(isbn);
    }

    @CachePut
    public void save(String isbn, @CacheValue Book book) {
        table.upsert(isbn, book);
    }

    @CacheRemove
    public void delete(String isbn) {
        table.delete(isbn);
    }

    @CacheRemoveAll
    public void discountAll(int cents) {
        table.discountAll(cents);
    }
}
// end snippet
