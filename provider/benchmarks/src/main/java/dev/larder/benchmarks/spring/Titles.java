package dev.larder.benchmarks.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;

/** Each kind of cached method, on a cache of its own. */
@EnableCaching
public class Titles {
    private final AtomicInteger runs = new AtomicInteger();

    @Cacheable("plain")
    public String plain(Long id) {
        return title(id);
    }

    @Cacheable(cacheNames = "sync", sync = true)
    public String sync(Long id) {
        return title(id);
    }

    @Cacheable("future")
    public CompletableFuture<String> future(Long id) {
        return CompletableFuture.completedFuture(title(id));
    }

    @Cacheable(cacheNames = "syncFuture", sync = true)
    public CompletableFuture<String> syncFuture(Long id) {
        return CompletableFuture.completedFuture(title(id));
    }

    public int runs() {
        return runs.get();
    }

    private String title(Long id) {
        runs.incrementAndGet();
        return "Title " + id;
    }
}
