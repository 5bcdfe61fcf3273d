package dev.larder.internal.footprint;

import java.util.List;
import java.util.Map;

/** Entries whose size can be told from a sample. Any thread may call these methods, and they run no users' code. */
public interface Sampled {
    long entries();

    /**
     * About so many entries, or all if there are fewer, chosen independently of each other and in random order. Each is
     * a key and whatever the heap holds for it.
     */
    List<Map.Entry<Object, Object>> sample(int wanted);

    /** The bytes of the store's own record of each entry. */
    default long overheadPerEntry() {
        return Sizes.ENTRY_OVERHEAD_BYTES;
    }
}
