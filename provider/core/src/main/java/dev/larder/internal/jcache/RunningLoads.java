package dev.larder.internal.jcache;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Predicate;

/**
 * The loads in flight, at most one for each key.
 *
 * <p>A load holds no key, so writes never wait for it; they overtake it instead. A load is listed before it looks at
 * the store, and a write changes the store before it looks here, so one of the two always sees the other.
 */
final class RunningLoads {
    private final ConcurrentMap<Object, Load> byKey = new ConcurrentHashMap<>();

    /** Spares the writes of a cache that never loads a look-up. */
    private volatile boolean everUsed;

    /** Lists the load and returns it, unless a running one is acceptable, which is then returned instead. */
    Load startOrJoin(Load load, Predicate<Load> acceptable) {
        if (!everUsed) {
            everUsed = true;
        }
        while (true) {
            Load running = byKey.putIfAbsent(load.key, load);
            if (running == null) {
                return load;
            }
            if (running.thread == load.thread || (!running.overtaken && acceptable.test(running))) {
                return running;
            }
            overtake(running);
        }
    }

    boolean isRunning(Object key) {
        return everUsed && byKey.containsKey(key);
    }

    void overtake(Object key) {
        Load running = everUsed ? byKey.get(key) : null;
        if (running != null) {
            overtake(running);
        }
    }

    private void overtake(Load load) {
        load.overtaken = true;
        byKey.remove(load.key, load);
    }

    void overtakeAll() {
        byKey.values().forEach(this::overtake);
    }

    void finish(Load load) {
        if (!load.overtaken) {
            byKey.remove(load.key, load);
        }
        load.finish();
    }
}
