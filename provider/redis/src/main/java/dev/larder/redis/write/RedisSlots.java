package dev.larder.redis.write;

import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.StoredValue;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.redis.event.EventFeed;
import dev.larder.redis.partition.KeyLocks;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Partitions.Batch;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.write.Change.Action;
import dev.larder.redis.write.Commits.Outcome;
import dev.larder.redis.write.Holds.Grant;
import dev.larder.redis.write.Holds.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds and changes keys on the server. A set or a remove commits at once, or with its group; changes to times and locks
 * wait for that or for the release, so that they all happen under the hold.
 */
public final class RedisSlots extends Slots {
    private final Partitions partitions;
    private final Encoding encoding;
    private final Lifetimes lifetimes;
    private final KeyLocks keyLocks;
    private final EventFeed feed;
    private final Drops drops;
    private final Holds holds;
    private final Commits commits;

    /** Tells {@code onChange} of each entry that this node may have changed. */
    public RedisSlots(
            StoreContext context,
            Partitions partitions,
            Encoding encoding,
            KeyLocks keyLocks,
            EventFeed feed,
            Drops drops,
            Renewals renewals,
            Consumer<EntryId> onChange,
            long node) {
        this.partitions = partitions;
        this.encoding = encoding;
        this.lifetimes = context.lifetimes();
        this.keyLocks = keyLocks;
        this.feed = feed;
        this.drops = drops;
        holds = new Holds(partitions, renewals);
        commits = new Commits(partitions, holds, drops, feed, context.observer(), onChange, node);
    }

    @Override
    public Slot hold(Object key) {
        EntryId id = encoding.idOf(key);
        drops.awaitDrop(id);
        return new RedisSlot(key, id, null);
    }

    @Override
    public List<Slot> holdAll(List<?> keys) {
        List<EntryId> ids = idsOf(keys);
        SlotGroup group = new SlotGroup(partitions, holds, keyLocks, new Pipeline(commits), true);
        List<Slot> slots = new ArrayList<>(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            slots.add(group.add(keys.get(i), ids.get(i)));
        }
        group.lockAll();
        return slots;
    }

    @Override
    public void holdEach(List<?> keys, ObjIntConsumer<Slot> action) {
        if (feed.isListening()) {
            // A listener may write any key, so only its own may be held.
            super.holdEach(keys, action);
            return;
        }
        List<EntryId> ids = idsOf(keys);
        Pipeline pipeline = new Pipeline(commits);
        try {
            for (int from = 0; from < keys.size(); from += Partitions.BATCH) {
                SlotGroup group = new SlotGroup(partitions, holds, keyLocks, pipeline, false);
                List<RedisSlot> slots = new ArrayList<>();
                for (int i = from; i < Math.min(keys.size(), from + Partitions.BATCH); i++) {
                    slots.add(group.add(keys.get(i), ids.get(i)));
                }
                try {
                    for (int i = 0; i < slots.size(); i++) {
                        action.accept(slots.get(i), from + i);
                    }
                } finally {
                    group.end();
                }
            }
        } finally {
            pipeline.finish(this::applyAfterWaiting);
        }
    }

    private List<EntryId> idsOf(List<?> keys) {
        List<EntryId> ids = new ArrayList<>(keys.size());
        keys.forEach(key -> ids.add(encoding.idOf(key)));
        drops.awaitDrops(ids);
        return ids;
    }

    private Grant look(Slot handle) {
        RedisSlot slot = (RedisSlot) handle;
        return slot.grant != null ? slot.grant : take(slot, Needs.NOTHING);
    }

    private Grant take(RedisSlot slot, Needs needs) {
        if (slot.group != null) {
            slot.group.take(slot, needs);
        }
        if (slot.grant == null) {
            if (!slot.locked) {
                keyLocks.lock(slot.id);
                slot.locked = true;
            }
            Batch one = batchOf(slot);
            long token = Scripts.newToken();
            Grant grant = holds.take(one, token, holds.lengthFor(1), needs);
            slot.renewal = holds.keep(one, token, holds.lengthFor(1));
            slot.adopt(grant, needs);
        }
        return Objects.requireNonNull(slot.grant);
    }

    private Batch batchOf(RedisSlot slot) {
        return new Batch(partitions.of(slot.id), List.of(slot.id));
    }

    @Override
    public @Nullable Object get(Slot handle) {
        RedisSlot slot = (RedisSlot) handle;
        Grant grant = look(slot);
        if (!slot.caughtUp) {
            slot.caughtUp = true;
            try {
                feed.catchUp(slot.id, grant.lastEvent());
            } catch (RuntimeException | Error e) {
                if (slot.met.changesSource()) {
                    // The writer may have run, and the release would leave the old value in place.
                    drops.dropLater(slot.id);
                }
                throw e;
            }
        }
        return slot.value;
    }

    @Override
    public long version(Slot slot) {
        return look(slot).version();
    }

    @Override
    public long lease(Slot handle) {
        long lock = ((RedisSlot) handle).change.lock;
        return lock == Scripts.UNCHANGED ? look(handle).lock() : lock;
    }

    /** The ticket is the server's time. */
    @Override
    public long prepare(Slot handle, long weight, boolean changesSource) {
        RedisSlot slot = (RedisSlot) handle;
        Needs needs = new Needs(weight != NO_VALUE, changesSource);
        if (needs.room()) {
            // A key that cannot be stored has to fail before the writer runs.
            slot.carriedKey(encoding);
        }
        Grant grant = slot.grant != null ? slot.grant : take(slot, needs);
        if (!slot.met.covers(needs) && slot.group != null) {
            slot.group.prepare(needs);
        }
        if (!slot.met.covers(needs)) {
            List<Grant> again = holds.ask(batchOf(slot), grant.token(), holds.lengthFor(1), needs, true)
                    .get();
            if (again.isEmpty()) {
                throw holds.lostUnchanged();
            }
            slot.meet(again.get(0), needs);
        }
        return slot.preparedAt;
    }

    @Override
    public void set(Slot handle, Object value, long weight, long ttl, boolean ownTimeout, long ticket, Cause cause) {
        RedisSlot slot = (RedisSlot) handle;
        boolean needsNewTtl = ttl == Lifetimes.UNCHANGED
                && (slot.change.action == Action.SET_TIMEOUT || look(slot).needsNewTtl() || slot.value == null);
        byte[] payload = Encoding.join(slot.carriedKey(encoding), ((StoredValue) value).payload());
        Change change = decide(slot, Action.SET, ticket, cause);
        change.payload = payload;
        change.newValue = value;
        change.ttl = Scripts.ttl(needsNewTtl ? lifetimes.onCreation() : ttl);
        change.ownTimeout = ownTimeout;
        commit(slot);
    }

    @Override
    public boolean remove(Slot handle, long ticket, Cause cause) {
        RedisSlot slot = (RedisSlot) handle;
        decide(slot, Action.REMOVE, ticket, cause);
        return commit(slot) == Outcome.REMOVED_VALUE;
    }

    private static Change decide(RedisSlot slot, Action action, long ticket, Cause cause) {
        Change change = slot.change;
        change.action = action;
        change.ticket = Math.max(0, ticket);
        change.cause = cause;
        change.lock = Scripts.UNCHANGED;
        return change;
    }

    /** Taking the key was a use to the server. */
    @Override
    public void keep(Slot handle, Touch touch, @Nullable Cause cause) {
        RedisSlot slot = (RedisSlot) handle;
        look(slot);
        if (touch == Touch.ACCESS && slot.value != null && slot.change.action == Action.KEEP) {
            long ttl = lifetimes.onAccess();
            if (ttl != Lifetimes.UNCHANGED) {
                slot.change.action = Action.ACCESS;
                slot.change.ttl = Scripts.ttl(ttl);
            }
        }
        if (cause != null) {
            slot.change.cause = cause;
            commits.report(slot.key, null, null, cause);
        }
    }

    @Override
    public void setTimeout(Slot handle, long ttl) {
        look(handle);
        Change change = ((RedisSlot) handle).change;
        change.action = Action.SET_TIMEOUT;
        change.ttl = Scripts.ttl(ttl);
    }

    @Override
    public long setLease(Slot handle, long length) {
        look(handle);
        Change change = ((RedisSlot) handle).change;
        change.lock = length == 0 ? NO_LEASE : Scripts.newToken();
        change.lockLength = Scripts.micros(length);
        return change.lock;
    }

    /** Listeners must hear only of what has been applied, and in turn, so nothing is gathered while there are any. */
    private Outcome commit(RedisSlot slot) {
        Change change = slot.handOver();
        if (slot.group != null && !feed.isListening()) {
            slot.group.pipeline().add(change);
            return Outcome.DONE;
        }
        Outcome outcome = apply(change);
        return outcome == Outcome.BLOCKED ? applyUnderHold(slot, change) : outcome;
    }

    private Outcome apply(Change change) {
        try {
            return commits.apply(change);
        } catch (StoreException e) {
            awaitDropQuietly(List.of(change.id), e);
            throw e;
        }
    }

    /** A caller that is told of a lost hold finds the entry dropped, on every node. */
    private void awaitDropQuietly(List<EntryId> ids, StoreException failure) {
        try {
            if (!failure.isUnavailable()) {
                drops.awaitDrops(ids);
            }
        } catch (StoreException e) {
            failure.addSuppressed(e);
        }
    }

    private Outcome applyUnderHold(RedisSlot slot, Change blocked) {
        get(slot);
        slot.change = blocked;
        return apply(slot.handOver());
    }

    private void applyAfterWaiting(Change blocked) {
        RedisSlot slot = new RedisSlot(blocked.key, blocked.id, null);
        try {
            applyUnderHold(slot, blocked);
        } finally {
            release(slot);
        }
    }

    @Override
    public void release(Slot handle) {
        RedisSlot slot = (RedisSlot) handle;
        slot.released = true;
        try {
            if (slot.grant != null) {
                endHold(slot);
            }
        } finally {
            if (slot.locked) {
                slot.locked = false;
                keyLocks.unlock(slot.id);
            }
            if (slot.group != null && slot.group.released()) {
                finish(slot.group);
            }
        }
    }

    private void endHold(RedisSlot slot) {
        if (!slot.change.keepsEntry() || (slot.group != null && !feed.isListening())) {
            commit(slot);
        } else if (slot.met.changesSource()) {
            try {
                commits.apply(slot.handOver());
            } catch (StoreException e) {
                // The writer's own failure is the one to throw. The hold lapses, and takes the value with it.
            }
        } else {
            commits.sendAndForget(slot.handOver());
        }
    }

    private void finish(SlotGroup group) {
        try {
            group.end();
            group.pipeline().finish(this::applyAfterWaiting);
        } catch (StoreException e) {
            awaitDropQuietly(group.ids(), e);
            throw e;
        }
    }
}
