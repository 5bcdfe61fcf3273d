package dev.larder.internal.footprint;

import java.util.List;

/** Estimates of the heap that keys and values retain. None takes a monitor of the application's, or runs its code. */
public final class Sizes {
    /** A node and its share of the table, with compressed references. */
    public static final int ENTRY_OVERHEAD_BYTES = 72;

    /** Enough for some hundreds of ordinary entries, and few enough for a metric that is read often. */
    private static final int SAMPLED_OBJECTS = 4096;

    private Sizes() {}

    /** The bytes retained by an entry, with the cache's own record of it. */
    public static long ofEntry(Object key, Object storedValue) {
        return ENTRY_OVERHEAD_BYTES + estimate(key) + estimate(storedValue);
    }

    /** The bytes retained by all of a store's entries, from a sample. What they share counts once. */
    public static long ofAll(Sampled store) {
        return Census.of(List.of(store), SAMPLED_OBJECTS).footprints().get(0).bytes();
    }

    /** The bytes retained by a stored form or by a plain object. It gives the same while the object stays the same. */
    public static long estimate(Object storedOrPlain) {
        if (storedOrPlain instanceof String text) {
            return HeapLayout.string(text);
        }
        long bytes = HeapLayout.fixed(storedOrPlain.getClass());
        return bytes >= 0 ? bytes : ValueWalk.sizeOf(storedOrPlain);
    }
}
