package dev.larder.disk;

import dev.larder.disk.files.Head;
import dev.larder.disk.files.Records;
import dev.larder.internal.support.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Fills the index from the heads that an earlier run has left. It reads no value. */
final class Restart {
    /** Heads are put in the order of their writes, for eviction, but no more at once than the heap can spare. */
    private static final long SORTED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final int HEADS_IN_A_SCAN = 1024;
    private static final int BYTES_BESIDE_A_KEY = 144;

    private final String cacheName;
    private final DiskStore store;
    private final Records records;
    private long lostKeys;

    private record Found(Handle handle, Head head) {}

    Restart(String cacheName, DiskStore store) {
        this.cacheName = cacheName;
        this.store = store;
        records = store.records;
    }

    void restoreEntries() {
        List<Found> found = new ArrayList<>();
        long bytes = 0;
        int nextRow = 0;
        Map<Integer, Head> heads = records.scan(nextRow, HEADS_IN_A_SCAN);
        while (!heads.isEmpty()) {
            for (Map.Entry<Integer, Head> row : heads.entrySet()) {
                Head head = row.getValue();
                Handle handle = new Handle(head.serial());
                records.adopt(handle, row.getKey(), head);
                found.add(new Found(handle, head));
                bytes += BYTES_BESIDE_A_KEY + head.key().length;
                nextRow = row.getKey() + 1;
            }
            if (bytes > SORTED_BYTES) {
                restoreAll(found);
                bytes = 0;
            }
            heads = records.scan(nextRow, HEADS_IN_A_SCAN);
        }
        restoreAll(found);
        if (records.isBeyondRepair()) {
            store.clear(true);
        }
        if (lostKeys > 0) {
            Log.warn("Cache \"" + cacheName + "\" dropped " + lostKeys
                    + " entries from its disk, because the classes of their keys are missing or have changed.");
        }
    }

    private void restoreAll(List<Found> found) {
        found.sort(Comparator.comparingLong(entry -> entry.head.serial()));
        long now = records.clock().exact();
        for (Found entry : found) {
            restore(entry.handle, entry.head, now);
        }
        found.clear();
    }

    private void restore(Handle handle, Head head, long now) {
        // An entry whose time ran out meanwhile expires in the index, if a removal listener has to hear of it.
        boolean wanted = head.key().length > 0 && (head.deadline() > now || store.rules.hearsClears());
        Object key = wanted ? store.copier.decodeKey(head.key()) : null;
        if (key == null) {
            lostKeys += wanted ? 1 : 0;
            records.discard(handle);
            return;
        }
        store.index.restore(key, handle, head.weight(), head.version(), head.deadline(), head.ownTimeout());
        store.keys.written();
        store.rules.awaitListeners(key);
    }
}
