package dev.larder.redis.connection;

import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Log;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Tells the caches on one {@link Server} what happens to its connections, and logs its outages. */
final class Watchers implements Watcher {
    /**
     * How many {@code Server}s find each address down. Caches with different settings do not share one, and an outage
     * still gets one line at its start and one at its end.
     */
    private static final Map<String, Integer> DOWN = new ConcurrentHashMap<>();

    private record Outage(String name, boolean needsSettings) {}

    private final List<Watcher> watchers = new CopyOnWriteArrayList<>();

    /** Guarded by this. */
    private final Map<Node, Outage> outages = new HashMap<>();

    private boolean inUse;

    synchronized void add(Watcher watcher) {
        watchers.add(watcher);
        outages.keySet().forEach(node -> watcher.outageBegan());
    }

    void remove(Watcher watcher) {
        watchers.remove(watcher);
    }

    /** From now on wrong settings are logged. Before, they fail the creation of the first cache. */
    synchronized void markInUse() {
        inUse = true;
    }

    @Override
    public void changed(byte[] key) {
        watchers.forEach(watcher -> watcher.changed(key));
    }

    @Override
    public void lostTrack() {
        watchers.forEach(Watcher::lostTrack);
    }

    /**
     * Hears each failure of an outage. The first is logged, and a later one only if it shows that the settings are
     * wrong.
     */
    synchronized void noteOutage(Node node, StoreException reason) {
        boolean needsSettings = !reason.isUnavailable();
        Outage known = outages.get(node);
        if (known != null && (known.needsSettings() || !needsSettings)) {
            return;
        }
        String name = known == null ? node.name() : known.name();
        outages.put(node, new Outage(name, needsSettings));
        boolean first = known == null && DOWN.merge(name, 1, Integer::sum) == 1;
        if (needsSettings ? inUse : first) {
            Log.warn("Larder " + reason.getMessage() + " Until this outage ends, reads go to their source and other"
                    + " calls fail at once.");
        }
        if (known == null) {
            watchers.forEach(Watcher::outageBegan);
        }
    }

    synchronized void noteEnd(Node node, @Nullable String news) {
        Outage outage = outages.remove(node);
        if (outage == null) {
            return;
        }
        boolean last =
                DOWN.compute(outage.name(), (name, count) -> count == null || count == 1 ? null : count - 1) == null;
        if (last && news != null) {
            Log.warn("The outage is over: Redis at " + outage.name() + " " + news);
        }
        watchers.forEach(Watcher::outageEnded);
    }
}
