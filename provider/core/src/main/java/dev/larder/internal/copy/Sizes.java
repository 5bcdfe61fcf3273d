package dev.larder.internal.copy;

/** Estimates the heap that a key or value retains. */
public final class Sizes {
    private Sizes() {}

    /**
     * The bytes retained by a stored form or by a plain object. It never throws, and gives the same for the same object
     * for as long as that does not change. A stored form is measured on the first call only.
     */
    public static long estimate(Object storedOrPlain) {
        if (storedOrPlain instanceof String text) {
            return HeapLayout.string(text);
        }
        return storedOrPlain instanceof Frozen frozen ? frozen.heapBytes() : estimatePlain(storedOrPlain);
    }

    private static long estimatePlain(Object object) {
        long bytes = HeapLayout.fixed(object.getClass());
        return bytes >= 0 ? bytes : HeapWalk.sizeOf(object);
    }
}
