package dev.larder.redis.format;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Limits;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.store.StoreException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The string that holds an entry on the server. Only the scripts write it; {@code record.lua} has the other half.
 *
 * @param plain whether the server's own expiry is the whole truth about the entry, so that no script need judge it
 */
public record StoredRecord(boolean plain, long version, Payload payload) {
    /** The version of the stored format, which is the first byte of each record. */
    public static final int FORMAT = 1;

    public static final int HEADER_BYTES = 2 + 4 * Long.BYTES;
    private static final int GUARD_BYTES = 4 * Long.BYTES;
    private static final int GUARDED = 2;

    public static StoredRecord parse(EntryId id, byte[] bytes) {
        if (bytes.length > 0 && bytes[0] != FORMAT) {
            throw unknownFormat(Integer.toString(Byte.toUnsignedInt(bytes[0])));
        }
        int payloadStart = bytes.length > 1 && (bytes[1] & GUARDED) != 0 ? HEADER_BYTES + GUARD_BYTES : HEADER_BYTES;
        if (bytes.length < payloadStart) {
            throw Limits.damaged(null);
        }
        return new StoredRecord(bytes[1] == 0, ByteBuffer.wrap(bytes).getLong(2), new Payload(id, bytes, payloadStart));
    }

    /** Whether the record on the server, which has this header now, is still this one. */
    public boolean hasHeader(byte[] header) {
        return Arrays.equals(header, 0, header.length, payload.bytes(), 0, HEADER_BYTES);
    }

    public static StoreException unknownFormat(String found) {
        return StoreException.failure(
                "found data on Redis in format version " + found + ", but this release of Larder knows only version "
                        + FORMAT + ". Upgrade this node, use another cache name, or destroy the cache.",
                null);
    }
}
