package dev.larder.jcache;

import java.util.Set;
import javax.cache.Cache;

/** Every standard way to read a value without changing it. */
enum Read {
    GET,
    GET_ALL,
    INVOKE,
    ITERATOR;

    <K, V> V apply(Cache<K, V> cache, K key) {
        return switch (this) {
            case GET -> cache.get(key);
            case GET_ALL -> cache.getAll(Set.of(key)).get(key);
            case INVOKE -> cache.invoke(key, (entry, arguments) -> entry.getValue());
            case ITERATOR -> Caches.contents(cache).get(key);
        };
    }
}
