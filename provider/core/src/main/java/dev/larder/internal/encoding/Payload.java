package dev.larder.internal.encoding;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** What follows a record's header: the encoded value, behind the encoded key if the entry's id is a digest. */
public final class Payload {
    private final byte[] bytes;
    private final int keyStart;
    private final int valueStart;

    /** Finds the parts of the payload that fills the array from this offset on. */
    public Payload(EntryId id, byte[] bytes, int from) {
        this.bytes = bytes;
        if (id.isDigest()) {
            keyStart = from + Integer.BYTES;
            int keyLength =
                    keyStart > bytes.length ? -1 : ByteBuffer.wrap(bytes).getInt(from);
            if (keyLength < 0 || keyLength > bytes.length - keyStart) {
                throw Limits.damaged(null);
            }
            valueStart = keyStart + keyLength;
        } else {
            keyStart = from;
            valueStart = from;
        }
    }

    /** A payload of nothing but this encoded value. */
    Payload(byte[] value) {
        bytes = value;
        keyStart = 0;
        valueStart = 0;
    }

    /** The whole array that was given, which must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    int keyStart() {
        return keyStart;
    }

    int valueStart() {
        return valueStart;
    }

    byte[] valueAlone() {
        return valueStart == 0 ? bytes : Arrays.copyOfRange(bytes, valueStart, bytes.length);
    }

    byte[] behindKey(byte[] key) {
        int valueLength = bytes.length - valueStart;
        return ByteBuffer.allocate(Integer.BYTES + key.length + valueLength)
                .putInt(key.length)
                .put(key)
                .put(bytes, valueStart, valueLength)
                .array();
    }
}
