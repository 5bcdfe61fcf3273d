package dev.larder.internal.encoding;

import dev.larder.Page;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.TaggedPage;
import java.lang.invoke.MethodType;

/** Stores by value by encoding, so a value that the cache refuses fails before its writer is called. */
public final class EncodingCopier implements Copier {
    private final Encoding encoding;
    private final Copier inMemory;
    private final Class<?> valueType;

    /**
     * Makes the copier of one cache, whose stored forms are {@link StoredValue}s.
     *
     * @param inMemory copies {@code Serializable} objects faster than decoding does
     * @param valueType as the cache declares it now; an earlier release of the application may have stored another
     */
    public EncodingCopier(Encoding encoding, Copier inMemory, Class<?> valueType) {
        this.encoding = encoding;
        this.inMemory = inMemory;
        this.valueType = MethodType.methodType(valueType).wrap().returnType();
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
        Object decoded = encoding.decodeValue(value.payload());
        checkType(decoded);
        if (value.decoded && encoding.serializesValues()) {
            value.frozen = inMemory.freeze(decoded);
        }
        value.decoded = true;
        return decoded;
    }

    private void checkType(Object value) {
        boolean internal = value instanceof Page || value instanceof TaggedPage || value instanceof NotFoundKey.Mark;
        if (!internal && !valueType.isInstance(value)) {
            throw StoreException.undecodable(
                    "found a stored " + value.getClass().getName() + ", but its values are of " + valueType.getName()
                            + ". Write the entry again or clear the cache.",
                    null);
        }
    }

    @Override
    public Object copy(Object key) {
        if (encoding.serializesKeys() || key instanceof PageKey) {
            // Not copy(), which refuses arrays: encoded keys match by their content.
            return inMemory.thaw(inMemory.freeze(key));
        }
        return key instanceof NotFoundKey mark ? new NotFoundKey(copy(mark.item())) : encoding.copyByCodec(key);
    }
}
