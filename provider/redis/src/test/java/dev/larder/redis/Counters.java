package dev.larder.redis;

import javax.cache.Cache;

final class Counters {
    private Counters() {}

    static <K> int increment(Cache<K, Integer> cache, K key) {
        return increment(cache, key, () -> {});
    }

    /** Runs the given code between reading the counter and writing it. */
    static <K> int increment(Cache<K, Integer> cache, K key, Runnable meanwhile) {
        return cache.invoke(key, (entry, arguments) -> {
            int next = entry.exists() ? entry.getValue() + 1 : 1;
            meanwhile.run();
            entry.setValue(next);
            return next;
        });
    }
}
