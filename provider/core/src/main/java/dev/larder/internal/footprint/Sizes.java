package dev.larder.internal.footprint;

/** Estimates the heap that a key or value retains. */
public final class Sizes {
    /** A node with deadlines, and its place in the table. */
    public static final int ENTRY_OVERHEAD_BYTES = 72;

    private Sizes() {}

    /** The bytes retained by an entry, with the cache's own record of it. */
    public static long ofEntry(Object key, Object storedValue) {
        return ENTRY_OVERHEAD_BYTES + estimate(key) + estimate(storedValue);
    }

    /** The bytes retained by a stored form or by a plain object. It gives the same while the object stays the same. */
    public static long estimate(Object storedOrPlain) {
        if (storedOrPlain instanceof String text) {
            return HeapLayout.string(text);
        }
        long bytes = HeapLayout.fixed(storedOrPlain.getClass());
        return bytes >= 0 ? bytes : HeapWalk.sizeOf(storedOrPlain);
    }
}
