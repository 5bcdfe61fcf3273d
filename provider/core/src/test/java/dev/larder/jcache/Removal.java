package dev.larder.jcache;

import java.util.Iterator;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.processor.EntryProcessor;

/** Every standard way to remove a cache's only entry that writers and listeners hear of. */
enum Removal {
    REMOVE,
    REMOVE_IF_EQUAL,
    GET_AND_REMOVE,
    REMOVE_KEYS,
    REMOVE_ALL,
    INVOKE,
    ITERATOR;

    static <K, V> EntryProcessor<K, V, Boolean> removing() {
        return (entry, arguments) -> {
            entry.remove();
            return true;
        };
    }

    <K, V> void apply(Cache<K, V> cache, K key, V oldValue) {
        switch (this) {
            case REMOVE -> cache.remove(key);
            case REMOVE_IF_EQUAL -> cache.remove(key, oldValue);
            case GET_AND_REMOVE -> cache.getAndRemove(key);
            case REMOVE_KEYS -> cache.removeAll(Set.of(key));
            case REMOVE_ALL -> cache.removeAll();
            case INVOKE -> cache.invoke(key, removing());
            case ITERATOR -> {
                Iterator<Cache.Entry<K, V>> entries = cache.iterator();
                entries.next();
                entries.remove();
            }
        }
    }
}
