package dev.larder.disk.files;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An encoded value, which fills the array from an offset on.
 *
 * @param heapWeight what the cache's weigher made of the value, or -1 if there was none
 */
@SuppressWarnings("ArrayRecordComponent") // Compared by hasValueOf alone.
public record Body(byte[] bytes, int from, long heapWeight) {
    public int length() {
        return bytes.length - from;
    }

    public boolean hasValueOf(Body other) {
        return Arrays.equals(bytes, from, bytes.length, other.bytes, other.from, other.bytes.length);
    }

    /** The value that ends a record from that offset on; null if the record is of another write, or has no value. */
    static @Nullable Body parse(byte[] record, int at, long serial) {
        ByteBuffer fields = ByteBuffer.wrap(record);
        return record.length > at + Long.BYTES && fields.getLong() == serial
                ? new Body(record, at + Long.BYTES, fields.getLong(at))
                : null;
    }

    int storedBytes() {
        return Long.BYTES + length();
    }

    /** The record of a value that is stored apart from its head. */
    byte[] toRecord(long serial) {
        ByteBuffer record = ByteBuffer.allocate(Long.BYTES + storedBytes());
        appendTo(record.putLong(serial));
        return record.array();
    }

    void appendTo(ByteBuffer record) {
        record.putLong(heapWeight).put(bytes, from, length());
    }
}
