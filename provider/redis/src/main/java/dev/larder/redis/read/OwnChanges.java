package dev.larder.redis.read;

import dev.larder.internal.encoding.EntryId;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts this node's changes, so that a walk can tell whether an entry that it read ahead may have changed since. */
public final class OwnChanges {
    private static final int STRIPES = 1024;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(STRIPES);
    private final AtomicInteger clears = new AtomicInteger();

    public void changed(EntryId id) {
        counts.incrementAndGet(id.hashCode() & (STRIPES - 1));
    }

    public void cleared() {
        clears.incrementAndGet();
    }

    /** Moves with each change of the entry, and with those of some others. */
    int count(EntryId id) {
        return counts.get(id.hashCode() & (STRIPES - 1)) + clears.get();
    }
}
