package dev.larder.redis.format;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.store.StoreException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The string that holds an entry on the server. Only the scripts write it; {@code record.lua} has the other half.
 *
 * @param written microseconds of the server's clock
 */
public record StoredRecord(int flags, long version, long written, Payload payload) {
    /** The version of the stored format, which is the first byte of each record. */
    public static final int FORMAT = 1;

    public static final int HEADER_BYTES = 2 + 4 * Long.BYTES;
    private static final int GUARD_BYTES = 4 * Long.BYTES;
    private static final int GUARDED = 2;
    private static final int WRITING = 8;

    /** Damaged bytes give a record whose payload cannot be decoded, so that they fail no other key of a call. */
    public static StoredRecord parse(EntryId id, byte[] bytes) {
        if (bytes.length > 0 && bytes[0] != FORMAT) {
            throw unknownFormat(Integer.toString(Byte.toUnsignedInt(bytes[0])));
        }
        int payloadStart = bytes.length > 1 && (bytes[1] & GUARDED) != 0 ? HEADER_BYTES + GUARD_BYTES : HEADER_BYTES;
        if (bytes.length < payloadStart) {
            return new StoredRecord(0, 0, 0, emptyPayload(id));
        }
        ByteBuffer header = ByteBuffer.wrap(bytes);
        Payload payload;
        try {
            payload = new Payload(id, bytes, payloadStart);
        } catch (StoreException damaged) {
            payload = emptyPayload(id);
        }
        return new StoredRecord(bytes[1], header.getLong(2), header.getLong(2 + Long.BYTES), payload);
    }

    private static Payload emptyPayload(EntryId id) {
        return new Payload(id, new byte[id.isDigest() ? Integer.BYTES : 0], 0);
    }

    /** Whether the server's own expiry is the whole truth about the entry, so that no script need judge it. */
    public boolean isPlain() {
        return flags == 0;
    }

    /** Whether a writer is changing the source, so that the value ends when its hold does. */
    public boolean isBeingWritten() {
        return (flags & WRITING) != 0;
    }

    /** Whether the record on the server, which has this header now, is still this one. */
    public boolean hasHeader(byte[] header) {
        byte[] bytes = payload.bytes();
        return bytes.length >= HEADER_BYTES && Arrays.equals(header, 0, header.length, bytes, 0, HEADER_BYTES);
    }

    public static StoreException unknownFormat(String found) {
        return StoreException.failure(
                "found data on Redis in format version " + found + ", but this release of Larder knows only version "
                        + FORMAT + ". Upgrade this node, use another cache name, or destroy the cache.",
                null);
    }
}
