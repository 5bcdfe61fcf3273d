package dev.larder.redis.format;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An entry of a partition's event stream, as {@code publish.lua} writes it. */
public final class StoredEvent {
    private static final int HEADER_BYTES = 2 + 3 * Long.BYTES;
    private static final byte CREATED = 0;
    private static final byte UPDATED = 1;
    private static final byte EXPIRED = 3;

    private final ByteBuffer header;
    private final EntryId id;
    private final byte[] oldPayload;
    private final byte[] newPayload;

    private StoredEvent(byte[] header, byte[] id, byte[] oldPayload, byte[] newPayload) {
        this.header = ByteBuffer.wrap(header);
        this.id = new EntryId(id);
        this.oldPayload = oldPayload;
        this.newPayload = newPayload;
    }

    /** Null for an event that this release cannot read, which leaves a gap that the reader notices. */
    public static @Nullable StoredEvent parse(byte[] header, byte[] id, byte[] oldPayload, byte[] newPayload) {
        boolean known = header.length == HEADER_BYTES
                && header[0] == StoredRecord.FORMAT
                && header[1] >= CREATED
                && header[1] <= EXPIRED;
        return known ? new StoredEvent(header, id, oldPayload, newPayload) : null;
    }

    private byte kind() {
        return header.get(1);
    }

    public boolean isExpiry() {
        return kind() == EXPIRED;
    }

    public long stamp() {
        return header.getLong(2);
    }

    /** The stamp of the partition's event before this one. */
    public long previous() {
        return header.getLong(2 + Long.BYTES);
    }

    /** Who made the change; 0 for an expiry. */
    public long node() {
        return header.getLong(2 + 2 * Long.BYTES);
    }

    public EntryId id() {
        return id;
    }

    public @Nullable Payload oldValue() {
        return kind() == CREATED ? null : new Payload(id, oldPayload, 0);
    }

    public @Nullable Payload newValue() {
        return kind() <= UPDATED ? new Payload(id, newPayload, 0) : null;
    }

    public long size() {
        return (long) oldPayload.length + newPayload.length;
    }
}
