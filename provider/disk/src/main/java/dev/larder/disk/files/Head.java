package dev.larder.disk.files;

import java.nio.ByteBuffer;

/**
 * All of an entry but its value. A restart reads only these.
 *
 * @param serial tells this write from every other of the cache, and rises with each
 * @param deadline on the cache's clock
 * @param ownTimeout what reads renew the entry by, or -1 if the cache's policy says
 * @param valueBytes the length of the encoded value
 * @param key the encoded key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Head(long serial, long version, long deadline, long ownTimeout, int valueBytes, byte[] key) {
    private static final int FIXED_BYTES = 4 * Long.BYTES + Integer.BYTES;

    /** The fixed fields of both records, and what RocksDB adds to each. */
    private static final int OVERHEAD_BYTES = 96;

    /** What an entry counts against {@code disk.max-bytes}. */
    public static long weight(int keyBytes, int valueBytes) {
        return (long) OVERHEAD_BYTES + keyBytes + valueBytes;
    }

    public long weight() {
        return weight(key.length, valueBytes);
    }

    static Head parse(byte[] bytes) throws DamageException {
        if (bytes.length < FIXED_BYTES) {
            throw new DamageException("a record is too short");
        }
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        byte[] key = new byte[bytes.length - FIXED_BYTES];
        fields.get(FIXED_BYTES, key);
        return new Head(fields.getLong(), fields.getLong(), fields.getLong(), fields.getLong(), fields.getInt(), key);
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(FIXED_BYTES + key.length)
                .putLong(serial)
                .putLong(version)
                .putLong(deadline)
                .putLong(ownTimeout)
                .putInt(valueBytes)
                .put(key)
                .array();
    }
}
