package dev.larder.disk.files;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * An encoded value, which fills the array from an offset on.
 *
 * @param heapWeight what the cache's weigher made of the value, or -1 if there was none
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by hasValueOf alone.
public record Body(byte[] bytes, int from, long heapWeight) {
    private static final int FIXED_BYTES = 2 * Long.BYTES;

    public int length() {
        return bytes.length - from;
    }

    public boolean hasValueOf(Body other) {
        return Arrays.equals(bytes, from, bytes.length, other.bytes, other.from, other.bytes.length);
    }

    static boolean hasSerial(byte[] record, long serial) {
        return record.length > FIXED_BYTES && ByteBuffer.wrap(record).getLong() == serial;
    }

    static Body parse(byte[] record) {
        return new Body(record, FIXED_BYTES, ByteBuffer.wrap(record).getLong(Long.BYTES));
    }

    byte[] toBytes(long serial) {
        return ByteBuffer.allocate(FIXED_BYTES + length())
                .putLong(serial)
                .putLong(heapWeight)
                .put(bytes, from, length())
                .array();
    }
}
