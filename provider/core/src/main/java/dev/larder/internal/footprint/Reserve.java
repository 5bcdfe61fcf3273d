package dev.larder.internal.footprint;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;

/**
 * Heap that is held softly. Every collector frees it before it throws an {@code OutOfMemoryError}, so its loss is the
 * last warning, and leaves the room to act on it. For the same reason filling it cannot throw: it asks the collector
 * whether there is so much room, and is lost if not.
 */
final class Reserve {
    /** Too small for any collector to treat as a large object. */
    private static final int CHUNK = 32 * 1024;

    /** Its one element is the first of a chain of chunks. */
    private final SoftReference<Object[]> chunks = new SoftReference<>(new Object[1]);

    private long bytes;

    /** Fills a reserve of this size, or until it is lost. */
    Reserve(long wanted) {
        // No frame may hold the chain while a chunk is allocated, or the collector could not free it.
        while (bytes < wanted && link(new Object[] {null, new byte[CHUNK]})) {
            bytes += CHUNK;
        }
    }

    private boolean link(Object[] chunk) {
        Object[] head = chunks.get();
        if (head != null) {
            chunk[0] = head[0];
            head[0] = chunk;
        }
        return head != null;
    }

    /** How much it holds, or held when it was lost. */
    long bytes() {
        return bytes;
    }

    /** It is cleared when the reserve is lost. */
    Reference<?> alarm() {
        return chunks;
    }

    boolean isLost() {
        return chunks.refersTo(null);
    }

    /** Keeps it from being cleared for want of use. */
    void touch() {
        Object unused = chunks.get();
    }

    void release() {
        chunks.clear();
    }
}
