package dev.larder.redis;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.redis.Change.Action;
import dev.larder.redis.Holds.Grant;
import dev.larder.redis.connection.Failures;
import dev.larder.redis.format.StoredRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One operation on one key of a shared cache.
 *
 * <p>Nothing is taken until the first question. That takes the key's lock in this JVM, which stays until {@link #close},
 * and then the hold on the server, which ends with the commit. A set or a remove commits at once; changes to times and
 * locks wait for it or for {@link #close}, so that they all happen under the hold.
 */
final class RedisSlot extends Slot {
    private final RedisStore store;
    private final Object key;
    private final EntryId id;
    private @Nullable Slot keyLock;
    private @Nullable Grant held;
    private @Nullable StoredValue heldValue;
    private Change change;
    private byte @Nullable [] carriedKey;
    private boolean loadFoundNoRoom;

    /** Null for a key that is taken alone. */
    private final @Nullable BulkHold bulk;

    RedisSlot(RedisStore store, Object key, EntryId id) {
        this(store, key, id, null, null);
    }

    RedisSlot(RedisStore store, Object key, EntryId id, @Nullable Slot keyLock, @Nullable BulkHold bulk) {
        this.bulk = bulk;
        this.store = store;
        this.key = key;
        this.id = id;
        this.keyLock = keyLock;
        change = new Change(id);
    }

    EntryId id() {
        return id;
    }

    boolean isTaken() {
        return held != null;
    }

    private Grant take() {
        Grant current = held;
        if (current != null) {
            return current;
        }
        if (keyLock == null) {
            keyLock = store.keyLocks.hold(id);
        }
        Grant grant = store.holds.take(id);
        adopt(grant);
        return grant;
    }

    void adopt(Grant grant) {
        // First, so that closing releases the hold even if the record cannot be read.
        held = grant;
        store.holds.keep(id, grant.token());
        byte[] record = grant.record();
        heldValue = record == null
                ? null
                : new StoredValue(StoredRecord.parse(id, record).payload());
        EventFeed feed = store.feed();
        if (feed != null && !id.isInternal()) {
            feed.catchUp(id, grant.lastEvent());
        }
    }

    @Override
    public @Nullable Object value() {
        take();
        return heldValue;
    }

    @Override
    public long version() {
        return take().version();
    }

    @Override
    public void beforeUserCode() {
        take();
    }

    @Override
    public void reserve(long weight) {
        carriedKey = store.encoding.carriedKey(id, key);
        long now = take().serverTime();
        checkLoadHadRoom();
        if (bulk == null) {
            checkRoom();
        } else {
            bulk.checkRoomOnce(store.partitions.of(id), this::checkRoom);
        }
        change.reserved = true;
        if (change.written == 0) {
            change.written = now;
        }
    }

    private void checkRoom() {
        int partition = store.partitions.of(id);
        store.partitions.call(partition, store.partitions.script(Scripts.CHECK_ROOM, partition, List.of()));
    }

    @Override
    public boolean acceptsLoad(long ticket) {
        long version = take().version();
        loadFoundNoRoom = ticket == Stamps.NO_ROOM;
        if (version >= ticket) {
            return loadFoundNoRoom;
        }
        change.version = ticket;
        change.written = store.stamps.startOf(ticket);
        return true;
    }

    /** Nothing shows whether such a load was overtaken, so it is not stored even if there is room by now. */
    private void checkLoadHadRoom() {
        if (loadFoundNoRoom) {
            throw Failures.full();
        }
    }

    @Override
    public void set(Object value, long weight, long life, boolean ownTimeout) {
        checkLoadHadRoom();
        Pipeline pipeline = store.pipeline();
        if (pipeline != null && change.version != 0) {
            // A reader goes on without room, so it must hear of that here and not when the pipeline ends.
            pipeline.checkRoomNowAndThen(this::checkRoom);
            change.reserved = true;
        }
        byte[] encodedKey = carriedKey != null ? carriedKey : store.encoding.carriedKey(id, key);
        change.payload = Encoding.join(encodedKey, ((StoredValue) value).payload());
        change.action = Action.SET;
        change.life = Scripts.life(life);
        change.ownTimeout = ownTimeout;
        change.lock = Scripts.UNCHANGED;
        commitSoon();
    }

    @Override
    public boolean remove() {
        change = Change.removal(id);
        return store.commits.apply(handOver());
    }

    @Override
    public void remove(Runnable ifPresent) {
        change = Change.removal(id);
        change.ifPresent = ifPresent;
        commitSoon();
    }

    @Override
    public void access() {
        long life = store.lifetimes.onAccess();
        if (life != Lifetimes.UNCHANGED && change.action == Action.KEEP) {
            take();
            change.action = Action.ACCESS;
            change.life = Scripts.life(life);
        }
    }

    @Override
    public void use() {
        // Taking the key was a use to the server.
        take();
    }

    @Override
    public void retime(long life) {
        take();
        change.action = Action.RETIME;
        change.life = Scripts.life(life);
    }

    @Override
    public boolean needsNewLife() {
        return change.action == Action.RETIME || take().needsNewLife();
    }

    @Override
    public long lease() {
        return change.lock == Scripts.UNCHANGED ? take().lock() : change.lock;
    }

    @Override
    public long beginLease(long length) {
        take();
        change.lock = Holds.newToken();
        change.lockLength = Scripts.micros(length);
        return change.lock;
    }

    @Override
    public void endLease() {
        take();
        change.lock = NO_LEASE;
    }

    private void commitSoon() {
        Pipeline pipeline = store.pipeline();
        if (pipeline == null) {
            store.commits.apply(handOver());
        } else if (held != null && bulk == null) {
            // The thread may go on to wait for another key, and must not hold this one meanwhile.
            pipeline.send(List.of(handOver()));
        } else {
            pipeline.gather(handOver());
        }
    }

    /** Gives the change together with the hold, and leaves the slot as if nothing had been asked. */
    private Change handOver() {
        Change complete = change;
        if (held != null) {
            complete.hold = held.token();
            store.holds.forget(id, complete.hold);
        }
        held = null;
        heldValue = null;
        change = new Change(id);
        return complete;
    }

    @Override
    public void close() {
        try {
            if (held != null && !change.isEmpty()) {
                store.commits.apply(handOver());
            } else if (held != null) {
                store.commits.release(id, handOver().hold);
            }
        } finally {
            Slot lock = keyLock;
            keyLock = null;
            if (lock != null) {
                lock.close();
            }
        }
    }
}
