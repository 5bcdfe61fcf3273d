package dev.larder.internal.encoding;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Sequences of byte strings, each behind its 4-byte length. */
final class Parts {
    private Parts() {}

    static byte[] join(byte[] start, List<byte[]> parts) {
        long size = start.length;
        for (byte[] part : parts) {
            size += Integer.BYTES + (long) part.length;
        }
        Limits.checkSize(size);
        ByteBuffer bytes = ByteBuffer.allocate((int) size).put(start);
        parts.forEach(part -> bytes.putInt(part.length).put(part));
        return bytes.array();
    }

    static byte[] next(ByteBuffer bytes) {
        int length = bytes.remaining() < Integer.BYTES ? -1 : bytes.getInt();
        if (length < 0 || length > bytes.remaining()) {
            throw Limits.damaged(null);
        }
        byte[] part = new byte[length];
        bytes.get(part);
        return part;
    }

    static <T> List<T> remaining(ByteBuffer bytes, Function<byte[], T> decoder) {
        List<T> decoded = new ArrayList<>();
        while (bytes.hasRemaining()) {
            decoded.add(decoder.apply(next(bytes)));
        }
        return List.copyOf(decoded);
    }

    /** The UTF-16 units, which unlike a charset keep half a surrogate pair. */
    static byte[] ofChars(String text) {
        ByteBuffer units = ByteBuffer.allocate(text.length() * Character.BYTES);
        units.asCharBuffer().put(text);
        return units.array();
    }

    static String toChars(byte[] units) {
        return ByteBuffer.wrap(units).asCharBuffer().toString();
    }
}
