package dev.larder.redis;

import dev.larder.internal.store.Copier;
import dev.larder.internal.store.PageKey;
import dev.larder.redis.format.Encoding;

/** Stores by value by encoding, so a value that the cache refuses fails before its writer is called. */
final class EncodingCopier implements Copier {
    private final Encoding encoding;
    private final Copier inMemory;

    /** The objects that a codec handles need not be Serializable, and so cannot go to the in-memory copier. */
    private final boolean hasCodec;

    EncodingCopier(Encoding encoding, Copier inMemory, boolean hasCodec) {
        this.encoding = encoding;
        this.inMemory = inMemory;
        this.hasCodec = hasCodec;
    }

    @Override
    public Object freeze(Object value) {
        return new StoredValue(encoding.encodeValue(value));
    }

    @Override
    public Object thaw(Object stored) {
        StoredValue value = (StoredValue) stored;
        Object frozen = value.frozen;
        if (frozen != null) {
            return inMemory.thaw(frozen);
        }
        Object decoded = encoding.decodeValue(value.payload);
        if (value.decoded && !hasCodec) {
            value.frozen = inMemory.freeze(decoded);
        }
        value.decoded = true;
        return decoded;
    }

    @Override
    public Object copy(Object key) {
        return hasCodec && !(key instanceof PageKey) ? thaw(freeze(key)) : inMemory.copy(key);
    }
}
