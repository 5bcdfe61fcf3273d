package dev.larder.redis;

import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.StoreException;
import dev.larder.redis.Change.Action;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Failures;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.format.Encoding;
import dev.larder.redis.format.EntryId;
import dev.larder.redis.format.StoredRecord;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One operation on one key of a shared cache.
 *
 * <p>Nothing is taken until the first question. That takes the key's lock in this JVM, which stays until {@link #close},
 * and then the hold on the server, which ends with the commit. A set or a remove commits at once; changes to times and
 * locks wait for it or for {@link #close}, so that they all happen under the hold.
 */
final class RedisSlot implements Slot {
    private static final long BUSY = 0;
    private static final long LOST = -1;

    /** The entry as the server had it when it granted the hold. */
    private record Held(
            long token, @Nullable StoredValue value, long version, long lock, boolean ownTimeout, long serverTime) {}

    private final RedisStore store;
    private final Object key;
    private final EntryId id;
    private @Nullable Slot keyLock;
    private @Nullable Held held;
    private Change change = new Change();
    private byte @Nullable [] carriedKey;
    private boolean loadFoundNoRoom;

    /** Shared by the slots of one bulk call, which then ask each partition once. */
    private final BitSet partitionsWithRoom;

    RedisSlot(RedisStore store, Object key, EntryId id) {
        this(store, key, id, null, new BitSet(0));
    }

    RedisSlot(RedisStore store, Object key, EntryId id, @Nullable Slot keyLock, BitSet partitionsWithRoom) {
        this.partitionsWithRoom = partitionsWithRoom;
        this.store = store;
        this.key = key;
        this.id = id;
        this.keyLock = keyLock;
    }

    EntryId id() {
        return id;
    }

    private Held take() {
        Held current = held;
        if (current != null) {
            return current;
        }
        if (keyLock == null) {
            keyLock = store.keyLocks.hold(id);
        }
        long token = Holds.newToken();
        return adopt(token, store.holds.take(id, token));
    }

    /** Takes over a hold that the server has granted with this reply. */
    Held adopt(long token, Reply reply) {
        // First without the value, so that closing releases the hold even if the rest cannot be read.
        held = new Held(token, null, 0, NO_LEASE, false, 0);
        byte[] record = reply.bytesOrNull(1);
        StoredValue value = record == null
                ? null
                : new StoredValue(StoredRecord.parse(id, record).payload());
        Held granted = new Held(token, value, reply.number(2), reply.number(3), reply.number(4) != 0, reply.number(5));
        held = granted;
        EventFeed feed = store.feed();
        if (feed != null && !id.isPage()) {
            feed.catchUp(id, reply.number(6));
        }
        return granted;
    }

    @Override
    public @Nullable Object value() {
        return take().value();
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
        int partition = store.partitions.of(id);
        if (!partitionsWithRoom.get(partition)) {
            checkRoom();
            partitionsWithRoom.set(partition);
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
        if (version > ticket) {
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
        change.payload = Encoding.join(encodedKey, ((StoredValue) value).payload);
        change.action = Action.SET;
        change.life = Scripts.life(life);
        change.ownTimeout = ownTimeout;
        change.lock = Scripts.UNCHANGED;
        commitSoon(() -> {});
    }

    @Override
    public boolean remove() {
        change = Change.removal();
        return commit();
    }

    @Override
    public void remove(Runnable ifPresent) {
        change = Change.removal();
        commitSoon(ifPresent);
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
    public boolean hasOwnTimeout() {
        return change.action == Action.RETIME || take().ownTimeout();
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

    /** Commits now, or in a pipeline sends the commit and leaves the waiting to it. */
    private void commitSoon(Runnable ifPresent) {
        Pipeline pipeline = store.pipeline();
        if (pipeline == null) {
            if (commit()) {
                ifPresent.run();
            }
            return;
        }
        Change sent = change;
        long token = handOver();
        Call call =
                store.partitions.send(store.partitions.of(id), sent.toRequest(store.partitions, id, token, store.node));
        pipeline.add(() -> {
            if (finish(sent, token, () -> Partitions.checked(call.await()))) {
                ifPresent.run();
            }
        });
    }

    /** Gives whether there was a value. */
    private boolean commit() {
        Change sent = change;
        long token = handOver();
        Request request = sent.toRequest(store.partitions, id, token, store.node);
        return finish(sent, token, () -> store.partitions.call(store.partitions.of(id), request));
    }

    /** Leaves the slot as if nothing had been asked, and gives the token of the hold that it had, or 0. */
    private long handOver() {
        long token = held == null ? 0 : held.token();
        if (token != 0) {
            store.holds.forget(token);
        }
        held = null;
        change = new Change();
        return token;
    }

    private boolean finish(Change sent, long token, Supplier<Reply> answer) {
        Reply reply;
        try {
            reply = answer.get();
        } catch (StoreException e) {
            release(token);
            EventFeed feed = store.feed();
            if (feed != null && !e.isFull()) {
                // The change may have been applied, and then no listener on this node hears of it.
                feed.noteMissed();
            }
            throw e;
        } finally {
            store.endLocalCopy(id);
        }
        long status = reply.number(0);
        if (status == BUSY) {
            return commitAfterWaiting(sent);
        }
        if (status == LOST) {
            throw StoreException.failure(
                    "lost its hold on a key during the call, because this JVM was paused or Redis lost data. The cache"
                            + " was not changed, though a writer may have run. Call again.",
                    null);
        }
        EventFeed feed = store.feed();
        if (feed != null) {
            feed.skipOwn(store.partitions.of(id), reply.number(2), reply.number(3));
        }
        return reply.number(1) == 1;
    }

    /** In a pipeline this slot has been closed by now, so the wait is another's. */
    private boolean commitAfterWaiting(Change refused) {
        try (RedisSlot waiting = keyLock == null ? new RedisSlot(store, key, id) : null) {
            RedisSlot slot = waiting == null ? this : waiting;
            slot.take();
            slot.change = refused;
            return slot.commit();
        }
    }

    /** No one waits for this: the link keeps it ahead of this node's next request, and a hold lapses in any case. */
    private void release(long token) {
        if (token != 0) {
            store.partitions.sendAndForget(
                    store.partitions.of(id), new Change().toRequest(store.partitions, id, token, store.node));
        }
    }

    /** Gives up the hold on the server, and keeps the lock in this JVM. */
    void letGo() {
        release(handOver());
    }

    @Override
    public void close() {
        try {
            if (held != null && !change.isEmpty()) {
                commit();
            } else {
                letGo();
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
