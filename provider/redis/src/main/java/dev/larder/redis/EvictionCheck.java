package dev.larder.redis;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.ServerMemory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Makes sure that the server evicts only keys with an expiry, which spares locks and caches with eviction off. */
final class EvictionCheck {
    private EvictionCheck() {}

    /** Checks now, or else once the server answers, when all it can do is warn. */
    static void run(String cacheName, ServerMemory memory, boolean evictable, Chores chores) {
        try {
            if (memory.evictsAnyKey()) {
                if (!evictable) {
                    throw RedisStoreFactory.cannot(
                            cacheName,
                            "turn eviction off while the server may evict any key. Set its maxmemory-policy to"
                                    + " volatile-lru or noeviction.");
                }
                warn(cacheName);
            }
        } catch (StoreException e) {
            if (!e.isUnavailable()) {
                throw e;
            }
            AtomicBoolean checked = new AtomicBoolean();
            chores.every(TimeUnit.SECONDS.toNanos(1), () -> !checked.get(), () -> {
                if (memory.evictsAnyKey()) {
                    warn(cacheName);
                }
                checked.set(true);
            });
        }
    }

    private static void warn(String cacheName) {
        Log.warn("Cache \"" + cacheName + "\" is on a Redis that may evict any key, a locked one too. Set its"
                + " maxmemory-policy to volatile-lru.");
    }
}
