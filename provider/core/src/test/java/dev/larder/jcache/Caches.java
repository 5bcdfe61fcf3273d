package dev.larder.jcache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testing.Task;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.cache.Cache;
import javax.cache.integration.CompletionListenerFuture;
import javax.cache.processor.EntryProcessor;

/** Small steps that many tests take. */
final class Caches {
    private Caches() {}

    /** What the iterator gives, which must not repeat a key. */
    static <K, V> Map<K, V> contents(Cache<K, V> cache) {
        Map<K, V> contents = new HashMap<>();
        for (Cache.Entry<K, V> entry : cache) {
            assertThat(contents.put(entry.getKey(), entry.getValue()))
                    .as("An earlier value of the same key")
                    .isNull();
        }
        return contents;
    }

    /** Waits for the load; a failure arrives as the exception that the completion listener got. */
    static <K> void loadAll(Cache<K, ?> cache, Set<K> keys, boolean replace) {
        CompletionListenerFuture done = new CompletionListenerFuture();
        cache.loadAll(keys, replace, done);
        try {
            Task.call(done::get).join();
        } catch (AssertionError e) {
            if (e.getCause() != null && e.getCause().getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw e;
        }
    }

    static List<Integer> range(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    /** The keys in their order, all with one value. */
    static <K, V> Map<K, V> each(Iterable<K> keys, V value) {
        Map<K, V> entries = new LinkedHashMap<>();
        keys.forEach(key -> entries.put(key, value));
        return entries;
    }

    static <K> EntryProcessor<K, Integer, Integer> increment() {
        return (entry, arguments) -> {
            Integer old = entry.getValue();
            entry.setValue(old == null ? 1 : old + 1);
            return entry.getValue();
        };
    }

    /** One of 2^pairs different Strings that all have the same hash code. */
    static String collidingString(int index, int pairs) {
        StringBuilder text = new StringBuilder();
        for (int bit = 0; bit < pairs; bit++) {
            text.append((index >> bit & 1) == 0 ? "Aa" : "BB");
        }
        return text.toString();
    }
}
