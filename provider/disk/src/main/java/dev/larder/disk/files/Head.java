package dev.larder.disk.files;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * All of an entry but its value. A restart reads only these. The record of a head ends with the value if that is small.
 *
 * @param serial tells this write from every other of the cache, and rises with each
 * @param deadline on the cache's clock
 * @param ownTimeout what reads renew the entry by, or -1 if the cache's policy says
 * @param valueBytes the length of the encoded value
 * @param key the encoded key
 * @param hasValue whether the record ends with the value, so that the row has no body
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Head(
        long serial, long version, long deadline, long ownTimeout, int valueBytes, byte[] key, boolean hasValue) {
    private static final int DEADLINE_AT = 2 * Long.BYTES;
    private static final int TIMEOUT_AT = 3 * Long.BYTES;
    private static final int KEY_LENGTH_AT = 4 * Long.BYTES + Integer.BYTES;
    private static final int FIXED_BYTES = KEY_LENGTH_AT + Integer.BYTES;

    /** The fixed fields of both records, and what RocksDB adds to each. */
    private static final int OVERHEAD_BYTES = 96;

    /** What an entry counts against {@code disk.max-bytes}. */
    public static long weight(int keyBytes, int valueBytes) {
        return (long) OVERHEAD_BYTES + keyBytes + valueBytes;
    }

    public long weight() {
        return weight(key.length, valueBytes);
    }

    static Head parse(byte[] record) throws DamageException {
        int end = end(record);
        ByteBuffer fields = ByteBuffer.wrap(record);
        return new Head(
                fields.getLong(),
                fields.getLong(),
                fields.getLong(),
                fields.getLong(),
                fields.getInt(),
                Arrays.copyOfRange(record, FIXED_BYTES, end),
                end < record.length);
    }

    /** Where the key ends in a record, and the value's part begins if it has one. */
    static int end(byte[] record) throws DamageException {
        int keyLength =
                record.length < FIXED_BYTES ? -1 : ByteBuffer.wrap(record).getInt(KEY_LENGTH_AT);
        if (keyLength < 0 || keyLength > record.length - FIXED_BYTES) {
            throw new DamageException("a record is too short");
        }
        return FIXED_BYTES + keyLength;
    }

    /** Changes a record's deadline, and its timeout unless the given one is negative. */
    static void retime(byte[] record, long deadline, long timeout) {
        ByteBuffer fields = ByteBuffer.wrap(record).putLong(DEADLINE_AT, deadline);
        if (timeout >= 0) {
            fields.putLong(TIMEOUT_AT, timeout);
        }
    }

    byte[] toRecord(Body value) {
        ByteBuffer record = ByteBuffer.allocate(FIXED_BYTES + key.length + (hasValue ? value.storedBytes() : 0))
                .putLong(serial)
                .putLong(version)
                .putLong(deadline)
                .putLong(ownTimeout)
                .putInt(valueBytes)
                .putInt(key.length)
                .put(key);
        if (hasValue) {
            value.appendTo(record);
        }
        return record.array();
    }
}
