package dev.larder.spring;

import static org.assertj.core.api.Assertions.fail;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import javax.cache.annotation.CacheKey;
import javax.cache.annotation.CacheRemove;
import javax.cache.annotation.CacheResult;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Cached methods of every kind, on the cache "things". Each test supplies their bodies. */
public class Calls {
    /** A body that must not run. */
    static <T> Callable<T> cached() {
        return () -> fail("The method ran again");
    }

    @Cacheable(cacheNames = "things", key = "#key")
    public Object plain(String key, Callable<Object> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "things", key = "#key", cacheManager = "cacheManager")
    public Object byNamedManager(String key, Callable<Object> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "things", key = "#key", sync = true)
    public Object sync(String key, Callable<Object> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "things", key = "#key")
    public CompletableFuture<Object> future(String key, Callable<CompletableFuture<Object>> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "things", key = "#key", sync = true)
    public CompletableFuture<Object> syncFuture(String key, Callable<CompletableFuture<Object>> body) throws Exception {
        return body.call();
    }

    @Cacheable(cacheNames = "things", key = "#key")
    public Mono<Object> mono(String key, Mono<Object> result) {
        return result;
    }

    @Cacheable(cacheNames = "things", key = "#key", sync = true)
    public Mono<Object> syncMono(String key, Mono<Object> result) {
        return result;
    }

    @Cacheable(cacheNames = "things", key = "#key")
    public Flux<Object> flux(String key, Flux<Object> result) {
        return result;
    }

    @Cacheable(cacheNames = "things", key = "#key", sync = true)
    public Flux<Object> syncFlux(String key, Flux<Object> result) {
        return result;
    }

    @CachePut(cacheNames = "things", key = "#key")
    public Object put(String key, Object value) {
        return value;
    }

    @CacheEvict("things")
    public void evict(String key) {}

    @CacheEvict(cacheNames = "things", key = "#key")
    public Mono<Object> evictAfter(String key, Mono<Object> result) {
        return result;
    }

    @CacheEvict(cacheNames = "things", allEntries = true, beforeInvocation = true)
    public void evictAll() {}

    @CacheResult(cacheName = "things")
    public Object jcacheResult(@CacheKey String key, Callable<Object> body) throws Exception {
        return body.call();
    }

    @CacheRemove(cacheName = "things")
    public void jcacheRemove(String key) {}
}
