package dev.larder.redis.write;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.redis.format.StoredRecord;
import dev.larder.redis.write.Holds.Grant;
import dev.larder.redis.write.Holds.Needs;
import dev.larder.redis.write.Renewals.Renewal;
import org.jspecify.annotations.Nullable;

/**
 * One operation's state on one key.
 *
 * <p>Nothing is locked until the operation first looks at the entry. That takes the key's lock in this JVM, which stays
 * until the release, and then the hold on the server, which ends with the commit.
 */
final class RedisSlot extends Slot {
    final Object key;
    final EntryId id;

    /** Null for a key that is taken alone. */
    final @Nullable SlotGroup group;

    boolean locked;
    boolean released;

    /** Whether the listeners have heard of the changes before this hold. */
    boolean caughtUp;

    /** What the operation has decided so far. */
    Change change;

    @Nullable
    Grant grant;

    @Nullable
    StoredValue value;

    /** What the hold was asked for with, and when on the server that last happened. */
    Needs met = Needs.NOTHING;

    long preparedAt;

    /** Null where the group renews the hold. */
    @Nullable
    Renewal renewal;

    private byte @Nullable [] carriedKey;

    RedisSlot(Object key, EntryId id, @Nullable SlotGroup group) {
        this.key = key;
        this.id = id;
        this.group = group;
        change = new Change(key, id);
    }

    byte @Nullable [] carriedKey(Encoding encoding) {
        if (carriedKey == null) {
            carriedKey = encoding.carriedKey(id, key);
        }
        return carriedKey;
    }

    void adopt(Grant granted, Needs needs) {
        // First, so that the release ends the hold even if the record cannot be read.
        grant = granted;
        caughtUp = false;
        meet(granted, needs);
        byte[] record = granted.record();
        value = record == null
                ? null
                : new StoredValue(StoredRecord.parse(id, record).payload());
    }

    void meet(Grant granted, Needs needs) {
        met = met.and(needs);
        preparedAt = granted.serverTime();
    }

    /** Gives the change together with the hold, and leaves the slot as if nothing had been asked. */
    Change handOver() {
        Change complete = change;
        if (grant != null) {
            complete.hold = grant.token();
            complete.oldValue = value;
            complete.hasRoom = met.room();
            complete.changesSource = met.changesSource();
            if (complete.changesSource && complete.cause == null) {
                complete.cause = Cause.WRITE;
            }
        }
        if (renewal != null) {
            renewal.cancel();
        }
        grant = null;
        value = null;
        renewal = null;
        met = Needs.NOTHING;
        change = new Change(key, id);
        return complete;
    }
}
