package dev.larder.redis;

import dev.larder.redis.format.Payload;
import org.jspecify.annotations.Nullable;

/** The stored form of a value in a shared cache. */
final class StoredValue {
    final Payload payload;

    /** Whether it was decoded before. A race only costs one more decoding. */
    boolean decoded;

    /** A form from which copies are cheaper than from the bytes, kept once the value is read again and again. */
    volatile @Nullable Object frozen;

    StoredValue(Payload payload) {
        this.payload = payload;
    }
}
