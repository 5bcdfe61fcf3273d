package dev.larder.internal.copy;

/** Estimates the heap that a key or value retains. */
public final class Sizes {
    private Sizes() {}

    /**
     * The bytes retained by a stored form or by a plain object. It never throws, and gives the same for the same object
     * for as long as that does not change.
     */
    public static long estimate(Object storedOrPlain) {
        if (storedOrPlain instanceof String text) {
            return HeapLayout.string(text);
        }
        if (storedOrPlain instanceof Integer) {
            return HeapLayout.SMALL_BOX;
        }
        return storedOrPlain instanceof Long ? HeapLayout.LARGE_BOX : estimateOther(storedOrPlain);
    }

    private static long estimateOther(Object object) {
        long bytes = HeapLayout.leaf(object);
        if (bytes >= 0) {
            return bytes;
        }
        if (object instanceof Frozen frozen) {
            return frozen.heapBytes();
        }
        var walk = new HeapWalk();
        walk.addRoot(object);
        return walk.finish();
    }
}
