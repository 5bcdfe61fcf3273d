package dev.larder.jcache;

import java.util.Map;
import java.util.Set;
import javax.cache.Cache;
import javax.cache.processor.EntryProcessor;

/** Every standard way to give a present key a new value. */
enum Update {
    PUT,
    PUT_ALL,
    GET_AND_PUT,
    REPLACE,
    REPLACE_IF_EQUAL,
    GET_AND_REPLACE,
    INVOKE,
    INVOKE_ALL;

    static <K, V> EntryProcessor<K, V, Boolean> setting(V value) {
        return (entry, arguments) -> {
            entry.setValue(value);
            return true;
        };
    }

    <K, V> void apply(Cache<K, V> cache, K key, V oldValue, V value) {
        switch (this) {
            case PUT -> cache.put(key, value);
            case PUT_ALL -> cache.putAll(Map.of(key, value));
            case GET_AND_PUT -> cache.getAndPut(key, value);
            case REPLACE -> cache.replace(key, value);
            case REPLACE_IF_EQUAL -> cache.replace(key, oldValue, value);
            case GET_AND_REPLACE -> cache.getAndReplace(key, value);
            case INVOKE -> cache.invoke(key, setting(value));
            case INVOKE_ALL ->
                cache.invokeAll(Set.of(key), setting(value)).get(key).get();
        }
    }
}
