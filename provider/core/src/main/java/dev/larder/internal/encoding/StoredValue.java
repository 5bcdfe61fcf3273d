package dev.larder.internal.encoding;

import org.jspecify.annotations.Nullable;

/** The stored form of a value outside the heap. */
public final class StoredValue {
    private final Payload payload;

    /** Whether it was decoded before. A race only costs one more decoding. */
    boolean decoded;

    /** A form from which copies are cheaper than from the bytes, kept once the value is read again and again. */
    volatile @Nullable Object frozen;

    public StoredValue(Payload payload) {
        this.payload = payload;
    }

    public Payload payload() {
        return payload;
    }
}
