package dev.larder.internal.footprint;

/**
 * What a {@link Census} found for one store.
 *
 * @param entries how many it held then
 * @param sharedBytes what several of its entries refer to, and evicting one would not free
 * @param bytesPerEntry the cost of one more entry
 * @param opaque whether the entries may hold any amount more
 */
record Footprint(long entries, long sharedBytes, double bytesPerEntry, boolean opaque) {
    static final Footprint UNMEASURED = new Footprint(0, 0, Sizes.ENTRY_OVERHEAD_BYTES, false);

    long bytes() {
        return bytesOf(entries);
    }

    /** Whether the store has grown too far for this to hold: a few entries cannot show what many will share. */
    boolean isOutgrownBy(long count) {
        return count > mostCovered();
    }

    /** Entries past those that the census covers count as overhead alone, until the next one. */
    long bytesOf(long count) {
        long covered = Math.min(count, mostCovered());
        return count <= 0
                ? 0
                : sharedBytes
                        + (long) (bytesPerEntry * (double) covered)
                        + (count - covered) * Sizes.ENTRY_OVERHEAD_BYTES;
    }

    private long mostCovered() {
        return Math.max(0, 2 * entries - 1);
    }
}
