package dev.larder.internal.encoding;

import java.io.ByteArrayOutputStream;

/** Collects an encoding, and refuses it as soon as it passes the limit on size. */
public final class BoundedBytes extends ByteArrayOutputStream {
    public BoundedBytes() {
        super(512);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        Limits.checkSize((long) count + length);
        super.write(bytes, offset, length);
    }
}
