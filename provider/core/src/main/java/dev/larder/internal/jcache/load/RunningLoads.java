package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Snapshot;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/**
 * The loads in flight: for each key the newest, which links to any older ones.
 *
 * <p>A load holds no key, so writes never wait for it; they supersede it instead. A load is listed before it looks at
 * the store, and a write changes the store before it looks here, so one of the two always sees the other.
 */
public final class RunningLoads {
    /** A loader that asks for the very keys that it is loading is stopped at this depth. */
    private static final int MOST_NESTED = 32;

    private final ConcurrentMap<Object, Load> byKey = new ConcurrentHashMap<>();
    private final Clock clock;

    /** The age at which a load gives up its place to the next reader. */
    final long loadTimeout;

    /** Spares the writes of a cache that never loads a look-up. */
    private volatile boolean everUsed;

    public RunningLoads(Clock clock, long loadTimeout) {
        this.loadTimeout = loadTimeout;
        this.clock = clock;
    }

    /**
     * Lists the load and returns it, or returns a running one instead: one that suits its request, or one of this thread
     * that asked for it, which could never be waited for.
     */
    Load startOrJoin(Load load) {
        if (!everUsed) {
            everUsed = true;
        }
        load.listed = true;
        for (Load newest; (newest = byKey.putIfAbsent(load.key, load)) != null; load.older = null) {
            Load running = findShareable(newest, load.fetch);
            if (running != null) {
                return running;
            }
            load.older = firstRunning(newest);
            if (byKey.replace(load.key, newest, load)) {
                break;
            }
        }
        return load;
    }

    private @Nullable Load findShareable(Load newest, Fetch wanted) {
        int nested = 0;
        for (Load running = firstRunning(newest); running != null; running = prunedOlder(running)) {
            if (running.fetch.equals(wanted)) {
                return running;
            }
            if (running.isRunningOnThisThread()) {
                // The loader of a batch may read one of its keys for the sake of another.
                if (running.fetch.size() == 1 || ++nested == MOST_NESTED) {
                    return running;
                }
            } else if (isTimedOut(running)) {
                running.superseded = true;
            } else if (suits(running, wanted.request)) {
                return running;
            }
        }
        return null;
    }

    /** A load's version is at least the one that it demands itself, which tells enough before it has its ticket. */
    private boolean suits(Load running, Request request) {
        long demanded = running.fetch.request.leastVersion();
        // A page that is fetched in an outage demands the impossible, and only suits others of its kind.
        long version = demanded == Long.MAX_VALUE && request.leastVersion() != demanded
                ? running.version
                : Math.max(running.version, demanded);
        return Snapshot.satisfies(ageOf(running), version, request.maxAge(), request.leastVersion());
    }

    long ageOf(Load load) {
        return clock.exact() - load.fetch.startedAt;
    }

    boolean isTimedOut(Load load) {
        return ageOf(load) >= loadTimeout;
    }

    private static @Nullable Load firstRunning(@Nullable Load from) {
        Load load = from;
        while (load != null && load.superseded) {
            load = load.older;
        }
        return load;
    }

    private static @Nullable Load prunedOlder(Load load) {
        Load older = firstRunning(load.older);
        load.older = older;
        return older;
    }

    public boolean isRunning(Object key) {
        return everUsed && byKey.containsKey(key);
    }

    /** Whether this thread is inside the source of another fetch than the given one. */
    boolean isNested(Fetch fetch) {
        return byKey.values().stream().anyMatch(load -> !load.fetch.equals(fetch) && load.isRunningOnThisThread());
    }

    public void supersede(Object key) {
        Load newest = everUsed ? byKey.get(key) : null;
        if (newest != null) {
            supersedeFrom(newest);
        }
    }

    public void supersedeAll() {
        byKey.values().forEach(RunningLoads::supersedeFrom);
    }

    /** Keeps the load, and those before it, from being stored or joined from now on. */
    static void supersedeFrom(Load newest) {
        for (Load load = newest; load != null; load = load.older) {
            load.superseded = true;
        }
    }

    /** Publishes the outcome and takes the load off the list. Calling it again is harmless. */
    void finish(Load load) {
        if (!load.superseded) {
            load.superseded = true;
        }
        load.publish();
        try {
            unlist(load);
        } finally {
            load.releaseWaiters();
        }
    }

    private void unlist(Load load) {
        if (!load.listed || (load.older == null && byKey.remove(load.key, load))) {
            return;
        }
        for (Load newest; (newest = byKey.get(load.key)) != null && newest.superseded; ) {
            Load running = firstRunning(newest);
            if (running == null) {
                byKey.remove(load.key, newest);
            } else {
                byKey.replace(load.key, newest, running);
            }
        }
    }
}
