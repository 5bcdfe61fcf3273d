package dev.larder.examples.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stands in for the slow system behind the caches, and counts the questions that reach it. */
@Component
class Warehouse {
    private static final Map<String, String> PARENTS =
            Map.of("Fiction", "Books", "Classics", "Fiction", "Crime", "Fiction");

    private final Map<Integer, String> titles = new ConcurrentHashMap<>(Map.of(1, "Emma", 2, "Moby-Dick"));
    private final AtomicInteger calls = new AtomicInteger();

    @Nullable
    Book book(int id) {
        calls.incrementAndGet();
        String title = titles.get(id);
        return title == null ? null : new Book(id, title, new ArrayList<>(List.of("paperback")));
    }

    CompletableFuture<String> requestReview(int id) {
        calls.incrementAndGet();
        return CompletableFuture.supplyAsync(() -> "Do read " + titles.get(id));
    }

    void store(Book book) {
        titles.put(book.id(), book.title());
    }

    void discard(int id) {
        titles.remove(id);
    }

    int copies(int id, String town) {
        calls.incrementAndGet();
        return titles.containsKey(id) ? town.length() : 0;
    }

    @Nullable
    String parentOf(String category) {
        calls.incrementAndGet();
        return PARENTS.get(category);
    }

    /** The calls since this method was last called. */
    int takeCalls() {
        return calls.getAndSet(0);
    }
}
