package dev.larder.disk;

import dev.larder.disk.files.Body;
import dev.larder.disk.files.Head;
import dev.larder.disk.files.Records;
import dev.larder.internal.encoding.AllowedClasses;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EncodingCopier;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Limits;
import dev.larder.internal.encoding.Payload;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.PageKey;
import dev.larder.internal.store.Scale;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Makes and reads the stored forms of a cache on disk. A form is {@link Encoded}; or one of the heap's own, for a value
 * that is read again and again; or, while its key is held, the {@link Handle} of a value that nobody has asked for yet.
 */
final class DiskCopier implements Copier, Scale {
    /** Stands for a value that the disk has lost. No encoding is empty, so it cannot be decoded. */
    static final Encoded DAMAGED = new Encoded(new Body(new byte[0], 0, StoreObserver.UNWEIGHED));

    /** Says that a payload carries no key. */
    private static final EntryId PLAIN = new EntryId(new byte[0]);

    private final Records records;
    private final Encoding encoding;
    private final Copier decoder;
    private final Copier inHeap;
    private final Class<?> keyType;

    DiskCopier(StoreContext context, Records records) {
        this.records = records;
        inHeap = context.heapCopier();
        encoding = new Encoding(AllowedClasses.ANY, context.loader(), null);
        decoder = new EncodingCopier(encoding, inHeap, context.configuration().getValueType());
        keyType = MethodType.methodType(context.configuration().getKeyType())
                .wrap()
                .returnType();
    }

    @Override
    public Object freeze(Object value) {
        return new Encoded(new Body(encoding.encodeValue(value).bytes(), 0, StoreObserver.UNWEIGHED));
    }

    /** Encodes the key too, so that one that cannot be stored fails before the writer is called. */
    @Override
    public long weigh(Object key, Object stored, long byWeigher) {
        Encoded value = (Encoded) stored;
        if (byWeigher != StoreObserver.UNWEIGHED) {
            value.body = new Body(value.body.bytes(), value.body.from(), byWeigher);
        }
        // Without a key a mark ends with the run. It has to, since a kill may part it from the write that removes it.
        if (!(key instanceof NotFoundKey)) {
            value.key = encoding.encodeValue(key).bytes();
        }
        return Head.weight(value.key.length, value.body.length());
    }

    @Override
    public Object thaw(Object stored) {
        if (stored instanceof Encoded value) {
            return decode(value);
        }
        return stored instanceof Handle handle ? thawHeld(handle) : inHeap.thaw(stored);
    }

    private Object thawHeld(Handle handle) {
        Object cached = handle.cached;
        return thaw(cached != null ? cached : fetchHeld(handle));
    }

    private Object decode(Encoded value) {
        if (value.body.length() == 0) {
            throw Limits.damaged(null);
        }
        return decoder.thaw(new StoredValue(new Payload(PLAIN, value.body.bytes(), value.body.from())));
    }

    /** The form from which copies are cheapest. */
    Object toHeapForm(Encoded value) {
        return inHeap.freeze(decode(value));
    }

    /** The value from the disk, or null if the entry has changed since the index gave this handle. */
    @Nullable
    Encoded fetch(Handle handle) {
        Body body = records.read(handle);
        return body != null ? new Encoded(body) : handle.isStored() ? DAMAGED : null;
    }

    Encoded fetchHeld(Handle handle) {
        Encoded value = fetch(handle);
        return value != null ? value : DAMAGED;
    }

    @Override
    public Object copy(Object key) {
        return inHeap.copy(key);
    }

    /** The key of an earlier run, or null if this run could never ask for it. */
    @Nullable
    Object decodeKey(byte[] encoded) {
        try {
            Object key = encoded.length == 0 ? null : encoding.decodeValue(new Payload(PLAIN, encoded, 0));
            return key instanceof PageKey || keyType.isInstance(key) ? key : null;
        } catch (StoreException changedClass) {
            return null;
        }
    }
}
