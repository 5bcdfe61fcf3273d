package dev.larder.internal.jcache;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The loads in flight: for each key the newest, which links to any older ones.
 *
 * <p>A load holds no key, so writes never wait for it; they overtake it instead. A load is listed before it looks at
 * the store, and a write changes the store before it looks here, so one of the two always sees the other.
 */
final class RunningLoads {
    private final ConcurrentMap<Object, Load> byKey = new ConcurrentHashMap<>();

    /** Spares the writes of a cache that never loads a look-up. */
    private volatile boolean everUsed;

    /** Lists the load and returns it, unless a running one is acceptable or this thread's own, which is returned. */
    Load startOrJoin(Load load, Predicate<Load> acceptable) {
        if (!everUsed) {
            everUsed = true;
        }
        while (true) {
            Load newest = byKey.putIfAbsent(load.key, load);
            if (newest == null) {
                return load;
            }
            for (Load running = firstUnspent(newest); running != null; running = prunedOlder(running)) {
                if (running.isOwnAndRunning() || acceptable.test(running)) {
                    return running;
                }
            }
            load.older = firstUnspent(newest);
            if (byKey.replace(load.key, newest, load)) {
                return load;
            }
            load.older = null;
        }
    }

    private static @Nullable Load firstUnspent(@Nullable Load from) {
        Load load = from;
        while (load != null && load.spent) {
            load = load.older;
        }
        return load;
    }

    private static @Nullable Load prunedOlder(Load load) {
        Load older = firstUnspent(load.older);
        load.older = older;
        return older;
    }

    boolean isRunning(Object key) {
        return everUsed && byKey.containsKey(key);
    }

    void overtake(Object key) {
        Load newest = everUsed ? byKey.get(key) : null;
        if (newest != null) {
            spendFrom(newest);
        }
    }

    void overtakeAll() {
        byKey.values().forEach(RunningLoads::spendFrom);
    }

    /** Keeps the load, and those before it, from being stored or joined from now on. */
    static void spendFrom(Load newest) {
        for (Load load = newest; load != null; load = load.older) {
            load.spent = true;
        }
    }

    /** Each load's thread calls this at the end. Calling it again is harmless. */
    void finish(Load load) {
        if (!load.spent) {
            load.spent = true;
        }
        load.publish();
        if (load.older == null && byKey.remove(load.key, load)) {
            return;
        }
        for (Load newest; (newest = byKey.get(load.key)) != null && newest.spent; ) {
            Load unspent = firstUnspent(newest);
            if (unspent == null) {
                byKey.remove(load.key, newest);
            } else {
                byKey.replace(load.key, newest, unspent);
            }
        }
    }
}
