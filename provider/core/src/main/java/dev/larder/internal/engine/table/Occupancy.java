package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Handles;
import dev.larder.internal.concurrent.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A count of entries and of their bytes. */
public final class Occupancy extends Padded {
    private static final VarHandle ENTRIES = Handles.field(MethodHandles.lookup(), "entries", long.class);
    private static final VarHandle BYTES = Handles.field(MethodHandles.lookup(), "bytes", long.class);

    private volatile long entries;
    private volatile long bytes;

    public long entries() {
        return entries;
    }

    public long bytes() {
        return bytes;
    }

    /** It sees this thread's own changes, and is not ordered with any other read or write. */
    public boolean exceeds(long maxEntries, long maxBytes) {
        return (long) ENTRIES.getOpaque(this) > maxEntries || (long) BYTES.getOpaque(this) > maxBytes;
    }

    public void add(long moreEntries, long moreBytes) {
        if (moreEntries != 0) {
            long unused = (long) ENTRIES.getAndAdd(this, moreEntries);
        }
        if (moreBytes != 0) {
            long unused = (long) BYTES.getAndAdd(this, moreBytes);
        }
    }

    /** Adds both amounts, unless one that is above zero would pass its limit. */
    public boolean tryAdd(long moreEntries, long moreBytes, long maxEntries, long maxBytes) {
        if (!tryAdd(ENTRIES, moreEntries, maxEntries)) {
            return false;
        }
        if (!tryAdd(BYTES, moreBytes, maxBytes)) {
            add(-moreEntries, 0);
            return false;
        }
        return true;
    }

    private boolean tryAdd(VarHandle counter, long more, long most) {
        while (more != 0) {
            long seen = (long) counter.getVolatile(this);
            if (more > most - seen) {
                return false;
            }
            if (counter.compareAndSet(this, seen, seen + more)) {
                break;
            }
        }
        return true;
    }
}
