package dev.larder.internal.encoding;

import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** What names an entry within its cache: a tag, and then the key's encoding or its digest. */
public final class EntryId implements Comparable<EntryId> {
    static final byte DIGEST = 'h';
    static final byte INTERNAL = 'q';

    private final byte[] bytes;
    private final int hash;

    /** Keeps the array. */
    public EntryId(byte[] bytes) {
        this.bytes = bytes;
        CRC32 crc = new CRC32();
        crc.update(bytes);
        this.hash = (int) crc.getValue();
    }

    /** The array itself, which must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    /** Whether it is the id of a query page or a not-found mark. */
    public boolean isInternal() {
        return bytes.length > 0 && bytes[0] == INTERNAL;
    }

    /** Whether the key cannot be had from this id, so that the entry carries it in front of the value. */
    public boolean isDigest() {
        return bytes.length > 0 && (bytes[0] == DIGEST || bytes[0] == INTERNAL);
    }

    public int partition(int partitions) {
        return Integer.remainderUnsigned(hash, partitions);
    }

    @Override
    public int compareTo(EntryId other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof EntryId that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
